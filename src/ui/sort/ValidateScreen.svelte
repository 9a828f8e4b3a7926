<script lang="ts">
  import Button from '../components/Button.svelte';
  import Screen from '../components/Screen.svelte';
  import ImageGrid from '../grid/ImageGrid.svelte';
  import { Selection } from '../grid/selection.svelte.ts';
  import TrueSizeButton from '../grid/TrueSizeButton.svelte';
  import { Query } from '../query.svelte.ts';
  import { getSession } from '../session.svelte.ts';
  import { count, number } from '../wording.ts';
  import AllDone from './AllDone.svelte';
  import NameField from '../components/NameField.svelte';

  const session = getSession<'sort'>();
  const next = new Query(session.commands.nextCandidate, () => session.time);
  const candidate = $derived(next.value);
  const selection = $derived(new Selection(candidate?.images));
  const marked = $derived(selection.size);
  const allMarked = $derived(marked === selection.images.length);
  let name = $state('');

  $effect(() => {
    if (candidate) name = '';
  });

  function approve(keep: 'remove' | 'keep', flagged = false) {
    if (!candidate || next.loading) return;
    const approval = { ...selection.judgement(), candidate: candidate.id, selection: keep, name, flagged };
    void session.run((commands) => commands.approve(approval));
  }

  function passOver(verb: 'skip' | 'dismiss') {
    if (candidate && !next.loading) void session.run((commands) => commands.passOver(candidate.id, verb));
  }
</script>

{#if candidate}
  <Screen
    title="Do these {count(candidate.images.length, 'image')} belong together?"
    hint="The least alike come first. Click or drag over any that do not belong. {count(
      session.overview.toValidate,
      'cluster',
    )} to go."
    busy={session.busy || next.loading}
  >
    {#snippet tools()}
      <NameField bind:value={name} placeholder="Name (optional)" shortcut onenter={() => approve('remove')} />
      <TrueSizeButton />
    {/snippet}
    <ImageGrid {selection} />
    {#snippet actions()}
      <Button look="danger" keys={['D']} title="Its images stay unsorted" onclick={() => passOver('dismiss')}>
        Dissolve
      </Button>
      <Button keys={['S']} title="Decide later" onclick={() => passOver('skip')}>Skip</Button>
      <Button keys={['K']} disabled={marked === 0} onclick={() => approve('keep')}>Keep only selected</Button>
      <Button
        keys={['F']}
        title="Flagged clusters grow first"
        disabled={allMarked}
        onclick={() => approve('remove', true)}
      >
        Approve and flag
      </Button>
      <Button look="primary" keys={['A']} disabled={allMarked} onclick={() => approve('remove')}>
        {marked > 0 ? `Approve without the ${number(marked)} selected` : 'Approve'}
      </Button>
    {/snippet}
  </Screen>
{:else if next.answered}
  <AllDone title="No clusters are waiting to be validated" />
{/if}
