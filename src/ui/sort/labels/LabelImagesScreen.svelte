<script lang="ts">
  import { replace } from 'svelte-spa-router';
  import Button from '../../components/Button.svelte';
  import Panel from '../../components/Panel.svelte';
  import Screen from '../../components/Screen.svelte';
  import { messages } from '../../core/messages.svelte.ts';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count, number } from '../../core/wording.ts';
  import ImageGrid from '../../grid/ImageGrid.svelte';
  import { Selection } from '../../grid/selection.svelte.ts';
  import TrueSizeButton from '../../grid/TrueSizeButton.svelte';
  import { pathIn, routeOf } from './label-route.ts';
  import LabelButton from './LabelButton.svelte';
  import LabelDetailsButton from './LabelDetailsButton.svelte';
  import LabelDialog from './LabelDialog.svelte';

  let { route }: { route: string } = $props();
  const session = getSession<'sort'>();
  const path = $derived(pathIn(route));
  const opened = new Query(
    () => session.commands.openLabel(path),
    () => session.time,
  );
  const selection = $derived(new Selection(opened.value?.images));
  let isRenaming = $state(false);

  async function rename(label: string, typed: string) {
    isRenaming = false;
    const done = await session.run((commands) => commands.renameLabel(label, typed));
    if (!done) return;
    await replace(session.path('labels', routeOf(done.result)));
    messages.note(`Renamed ${label}`);
  }

  async function remove() {
    const judgement = selection.judgement();
    if (await session.run((commands) => commands.removeImages(judgement)))
      messages.note(`Removed ${count(judgement.selected.length, 'image')}`);
  }

  function statuses(predicted: number, all: number): string {
    if (all === 0) return '.';
    if (predicted === 0) return ', validated.';
    return predicted === all ? ', predicted.' : `: first the ${number(predicted)} predicted, then the validated.`;
  }
</script>

{#if opened.value}
  {const { images, predicted, labels, label, cluster } = $derived(opened.value)}
  {const spread = $derived(labels > 1 ? ` under ${number(labels)} labels` : '')}
  <Screen
    title={label ?? path.at(-1)}
    hint="{count(images.length, 'image')}{spread}{statuses(predicted, images.length)}"
    busy={session.busy || opened.loading}
  >
    {#snippet tools()}<TrueSizeButton />{/snippet}
    <ImageGrid {selection} />
    {#snippet actions()}
      {#if selection.size > 0}
        <span class="muted">{count(selection.size, 'image')} selected</span>
        <Button look="danger" keys={['X', 'Delete']} onclick={remove}>Remove</Button>
        <LabelButton {selection} look="primary" />
      {:else}
        <Button look="quiet" keys={['B']} onclick={() => session.go('labels')}>Back to all labels</Button>
        <LabelDetailsButton {path} keys={['D']}>Details…</LabelDetailsButton>
        {#if label}<Button keys={['N']} onclick={() => (isRenaming = true)}>Rename…</Button>{/if}
        {#if cluster}<Button look="primary" keys={['G']} onclick={() => session.go('grow', cluster)}>Grow</Button>{/if}
      {/if}
    {/snippet}
  </Screen>
  {#if isRenaming && label}
    <LabelDialog
      title="Rename {label} to"
      onpick={(typed) => rename(label, typed)}
      onclose={() => (isRenaming = false)}
    />
  {/if}
{:else if opened.answered}
  <Panel title="This label no longer exists">
    <div class="row">
      <Button look="primary" keys={['Enter']} onclick={() => session.go('labels')}>Back to all labels</Button>
    </div>
  </Panel>
{/if}
