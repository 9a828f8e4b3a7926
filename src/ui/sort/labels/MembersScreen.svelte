<script lang="ts">
  import type { ClusterSummary } from '../../../project/sort/labels/browsing.ts';
  import type { Commands } from '../../../project/commands.ts';
  import Button from '../../components/Button.svelte';
  import Panel from '../../components/Panel.svelte';
  import Screen from '../../components/Screen.svelte';
  import ImageGrid from '../../grid/ImageGrid.svelte';
  import { Selection } from '../../grid/selection.svelte.ts';
  import TrueSizeButton from '../../grid/TrueSizeButton.svelte';
  import { messages } from '../../core/messages.svelte.ts';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count, number } from '../../core/wording.ts';
  import ClusterPicker from './ClusterPicker.svelte';
  import LabelButton from './LabelButton.svelte';
  import MoveButton from './MoveButton.svelte';
  import NameField from '../../components/NameField.svelte';

  let { id }: { id: string } = $props();
  const session = getSession<'sort'>();
  const opened = new Query(
    () => session.commands.openCluster(id),
    () => session.time,
  );
  const selection = $derived(new Selection(opened.value?.images));
  const selected = $derived(count(selection.size, 'image'));
  let merging = $state(false);
  const judge = () => ({ ...selection.judgement(), about: id });

  async function edit(note: string, work: (commands: Commands<'sort'>) => Promise<unknown>) {
    const done = await session.run(work);
    if (done) messages.note(note);
    return done;
  }

  async function merge(into: ClusterSummary) {
    merging = false;
    if (await edit(`Merged into ${into.title}`, (commands) => commands.mergeClusters([id], into.id)))
      await session.go('name', into.id);
  }

  async function dissolve() {
    if (await edit('Dissolved. Undo brings it back.', (commands) => commands.dissolveCluster(id)))
      await session.go('name');
  }
</script>

{#if opened.value}
  {const { cluster } = $derived(opened.value)}
  {const unseen = $derived(number(cluster.size - cluster.seen))}
  <Screen
    title={cluster.title}
    hint="{count(cluster.size, 'image')}, the least typical first. {unseen} accepted unseen."
    busy={session.busy || opened.loading}
  >
    {#snippet tools()}
      <NameField value={cluster.name} placeholder="Name" shortcut draftOf={(name) => ['renameCluster', id, name]} />
      <TrueSizeButton />
    {/snippet}
    <ImageGrid {selection} />
    {#snippet actions()}
      {#if selection.size > 0}
        <span class="muted">{selected} selected</span>
        <LabelButton {selection} {judge} />
        <MoveButton {selection} from={id} />
        <Button
          keys={['S']}
          onclick={() => edit(`Split off ${selected}`, (commands) => commands.splitCluster(id, judge()))}
        >
          Split into a new cluster
        </Button>
        <Button
          look="danger"
          keys={['X', 'Delete']}
          onclick={() => edit(`Removed ${selected}`, (commands) => commands.removeImages(judge()))}
        >
          Remove
        </Button>
      {:else}
        <Button look="quiet" keys={['B']} onclick={() => session.go('name')}>Back to all clusters</Button>
        <Button look="danger" keys={['D']} onclick={dissolve}>Dissolve</Button>
        <Button keys={['M']} onclick={() => (merging = true)}>Merge into…</Button>
        <Button
          keys={['F']}
          aria-pressed={cluster.flagged}
          onclick={() => session.run((commands) => commands.flagCluster(id, !cluster.flagged))}
        >
          Flag
        </Button>
        <Button look="primary" keys={['G']} onclick={() => session.go('grow', id)}>Grow</Button>
      {/if}
    {/snippet}
  </Screen>
  {#if merging}
    <ClusterPicker title="Merge {cluster.title} into" except={id} onpick={merge} onclose={() => (merging = false)} />
  {/if}
{:else if opened.answered}
  <Panel title="This cluster no longer exists">
    <div class="row">
      <Button look="primary" keys={['Enter']} onclick={() => session.go('name')}>Back to all clusters</Button>
    </div>
  </Panel>
{/if}
