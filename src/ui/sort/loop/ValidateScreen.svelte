<script lang="ts">
  import Button from '../../components/Button.svelte';
  import PathText from '../../components/PathText.svelte';
  import Screen from '../../components/Screen.svelte';
  import { isSmallScreen } from '../../components/device.ts';
  import AcceptButton from '../../grid/AcceptButton.svelte';
  import ImageGrid from '../../grid/ImageGrid.svelte';
  import { Selection } from '../../grid/selection.svelte.ts';
  import { showRest } from '../../grid/show-rest.ts';
  import TrueSizeButton from '../../grid/TrueSizeButton.svelte';
  import { messages } from '../../core/messages.svelte.ts';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count, number } from '../../core/wording.ts';
  import EarlierStrip from '../classifier/EarlierStrip.svelte';
  import AllDone from './AllDone.svelte';
  import ClusterStrip from './ClusterStrip.svelte';
  import LabelButton from '../labels/LabelButton.svelte';
  import MoveButton from '../labels/MoveButton.svelte';
  import NameField from '../../components/NameField.svelte';

  const session = getSession<'sort'>();
  const next = new Query(session.commands.nextCandidate, () => session.time);
  const candidate = $derived(next.value);
  const selection = $derived(new Selection(candidate?.images));
  const marked = $derived(selection.size);
  const allMarked = $derived(marked === selection.images.length);
  const id = $derived(candidate?.id);
  const hint = $derived(candidate?.hint);
  /** Typing overrides this until the next cluster comes. Labelling some of its images leaves it the same cluster. */
  let name = $derived(id ? (hint ?? '') : '');
  const typed = $derived(name === candidate?.hint ? '' : name.trim());
  /** What the person types comes before what Baleen suggests. */
  const suggested = $derived(typed ? undefined : candidate?.likely);
  const approval = $derived(marked > 0 ? `Approve without the ${number(marked)} selected` : 'Approve');

  const question = $derived.by(() => {
    const { length } = selection.images;
    const subject = length > 1 ? `Do these ${number(length)} images` : 'Does this image';
    if (candidate?.into) return `${subject} belong with ${candidate.into.title}?`;
    if (candidate?.hint) return `${subject} belong with ${candidate.hint}?`;
    return length > 1 ? `${subject} belong together?` : `${subject} start a cluster?`;
  });

  async function approve(keep: 'remove' | 'keep', flagged = false, like?: string) {
    if (!candidate || next.loading) return;
    if (selection.hasMoreToShow) return showRest(selection);
    const decision = { ...selection.judgement(), candidate: candidate.id, selection: keep, name, like, flagged };
    const done = await session.run((commands) => commands.approve(decision));
    if (!done) return;
    const { leftOut, label } = done.result;
    const wanted = decision.name.trim();
    if (wanted && label && !like && label !== wanted) messages.note(`Approved as ${label}`);
    if (leftOut) messages.note(`Left out ${count(leftOut, 'image')} that you had removed from that label before.`);
  }

  function passOver(verb: 'skip' | 'dismiss') {
    if (candidate && !next.loading) void session.run((commands) => commands.passOver(candidate.id, verb));
  }
</script>

{#if candidate}
  {const { into, likely } = $derived(candidate)}
  {const hasLabel = $derived(!!into || !!candidate.holder)}
  {const waiting = $derived(count(session.overview.toValidate, hasLabel ? 'page' : 'cluster'))}
  <Screen
    title={question}
    hint="The least alike come first. Click or drag over any that do not belong. {waiting} to go."
    busy={session.busy || next.loading}
  >
    {#snippet tools()}
      {#if !into}<NameField
          bind:value={name}
          placeholder="Name (optional)"
          shortcut
          onenter={() => approve('remove')}
        />{/if}
      <TrueSizeButton />
    {/snippet}
    {#if into}<ClusterStrip cluster={into} />{:else if candidate.holder && hint}<EarlierStrip
        label={hint}
      />{:else if likely}<ClusterStrip cluster={likely} guess />{/if}
    <ImageGrid {selection} />
    {#snippet actions()}
      <Button
        look={hasLabel ? undefined : 'danger'}
        keys={['D']}
        title={candidate.isPredicted
          ? 'They stay unsorted, and keep their predicted label'
          : 'Its images stay unsorted'}
        onclick={() => passOver('dismiss')}
      >
        {hasLabel ? 'Leave unsorted' : 'Dissolve'}
      </Button>
      <Button keys={['S']} title="Decide later" onclick={() => passOver('skip')}>Skip</Button>
      {#if marked > 0}<LabelButton {selection} />{/if}
      {#if into && marked > 0}<MoveButton {selection} from={into.id} />{/if}
      {#if hasLabel && marked === 0}
        <Button look="danger" keys={['K']} title="They are never offered to it again" onclick={() => approve('keep')}>
          None belong
        </Button>
      {:else}
        <Button keys={['K']} disabled={marked === 0} onclick={() => approve('keep')}>Keep only selected</Button>
      {/if}
      {#if !into}
        <Button
          keys={['F']}
          title="Flagged clusters grow first"
          disabled={allMarked}
          onclick={() => approve('remove', true)}
        >
          Approve and flag
        </Button>
      {/if}
      {#if suggested}
        <Button keys={['A']} disabled={allMarked} onclick={() => approve('remove')}>
          {isSmallScreen() ? 'Approve' : approval}
        </Button>
        <AcceptButton
          {selection}
          keys={['Y']}
          disabled={allMarked}
          onclick={() => approve('remove', false, suggested.id)}
        >
          <span class="named">Approve as <PathText path={suggested.title} /></span>
        </AcceptButton>
      {:else}
        <AcceptButton
          {selection}
          keys={likely ? ['Y', 'A'] : ['A']}
          disabled={allMarked && !hasLabel}
          onclick={() => approve('remove')}
        >
          {#if typed}<span class="named">{approval} as <PathText path={typed} /></span>{:else}{approval}{/if}
        </AcceptButton>
      {/if}
    {/snippet}
  </Screen>
{:else if next.answered}
  <AllDone title="No clusters are waiting to be validated" />
{/if}

<style>
  .named {
    display: flex;
    gap: 0.3em;
    min-width: 0;
    max-width: 28em;
  }
  @media (width < 700px), (height < 500px) {
    .named {
      max-width: 21em;
    }
  }
</style>
