<script lang="ts">
  import type { Commands } from '../../../project/commands.ts';
  import Button from '../../components/Button.svelte';
  import Dialog from '../../components/Dialog.svelte';
  import NameField from '../../components/NameField.svelte';
  import PathText from '../../components/PathText.svelte';
  import Screen from '../../components/Screen.svelte';
  import { showsKeys } from '../../components/device.ts';
  import { messages } from '../../core/messages.svelte.ts';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count, number } from '../../core/wording.ts';
  import AllDone from '../loop/AllDone.svelte';
  import BranchPicker from './BranchPicker.svelte';
  import ClusterPicker from './ClusterPicker.svelte';
  import Duplicates from './Duplicates.svelte';
  import MergeAllDialog from './MergeAllDialog.svelte';
  import { clustersUnder, handleOf, layOut, type Placed } from './tree-layout.ts';
  import Tree from './Tree.svelte';

  const session = getSession<'sort'>();
  const arranged = new Query(session.commands.clusterTree, () => session.time);
  const layout = $derived(arranged.value && layOut(arranged.value));
  const { clusters, unnamed } = $derived(session.overview);
  let tree = $state<Tree>();
  let chosenId = $state<string>();
  const chosen = $derived(layout?.nodes.find(({ data }) => data.id === chosenId));
  let dialog = $state<'name' | 'move' | 'merge' | 'merge all' | 'find'>();
  let name = $state('');

  const describe = (node: Placed) =>
    node.data.cluster?.title ?? (node.data.name || count(node.leaves().length, 'cluster'));

  /** An edit can move the chosen node, and the view goes with it. */
  let following = $state(false);
  $effect(() => {
    if (arranged.loading || !chosen || !following) return;
    following = false;
    tree?.reveal(chosen);
  });

  async function edit(note: string, work: (commands: Commands<'sort'>) => Promise<unknown>) {
    dialog = undefined;
    if (!(await session.run(work))) return;
    following = true;
    messages.note(note);
  }

  function merge(node: Placed, into: { id: string; title: string }) {
    const ids = clustersUnder(node).map(({ id }) => id);
    chosenId = into.id;
    return edit(`Merged into ${into.title}`, (commands) => commands.mergeClusters(ids, into.id));
  }

  function move(node: Placed, target?: Placed) {
    const moved = handleOf(node.data);
    const onto = target && handleOf(target.data);
    return edit(`Moved ${describe(node)}`, (commands) => commands.moveNodes(moved, onto));
  }

  function effectOf(dragged: Placed, target: Placed) {
    if (target.ancestors().includes(dragged)) return;
    if (!target.data.cluster) return `Move to ${describe(target)}`;
    return dragged.data.cluster && `Merge into ${describe(target)}`;
  }

  function group(node: Placed) {
    const nodes = handleOf(node.data);
    if (!name.trim()) return;
    void edit(`Named ${count(node.leaves().length, 'cluster')}`, async (commands) => {
      chosenId = await commands.groupNodes(nodes, name);
    });
  }

  function askName() {
    name = '';
    dialog = 'name';
  }

  function find(id: string) {
    dialog = undefined;
    tree?.reveal(layout!.nodes.find(({ data }) => data.id === id)!);
  }
</script>

{#if layout}
  <Screen
    title="{count(clusters, 'cluster')}{unnamed > 0 ? `, ${number(unnamed)} without a name` : ''}"
    hint="Similar clusters lie together. Type a name, or click a fork to name all below it. Drag a dot to merge or move."
    busy={session.busy || arranged.loading}
  >
    {#snippet tools()}
      <Duplicates />
      <Button look="quiet" keys={['/']} onclick={() => (dialog = 'find')}>Find</Button>
    {/snippet}
    <Tree
      bind:this={tree}
      {layout}
      {chosen}
      onchoose={({ data }) => (chosenId = data.id)}
      {effectOf}
      ondrop={(dragged, target) => (target.data.cluster ? merge(dragged, target.data.cluster) : move(dragged, target))}
    />
    {#snippet actions()}
      <span class="muted" aria-live="polite">
        {#if chosen}<span class="chosen"><PathText path={describe(chosen)} /></span>
        {:else if showsKeys()}Choose with a click or the arrow keys; ← widens to the fork above.
        {:else}Choose a row, or a fork of the tree.{/if}
      </span>
      {#if chosen}
        {const { kind, id } = $derived(chosen.data)}
        <Button keys={['V']} onclick={() => (dialog = 'move')}>Move to…</Button>
        {#if kind === 'cluster'}
          <Button keys={['M']} onclick={() => (dialog = 'merge')}>Merge into…</Button>
          <Button keys={['O']} onclick={() => session.go('name', id)}>Open</Button>
        {:else}
          <Button keys={['M']} disabled={chosen.leaves().length < 2} onclick={() => (dialog = 'merge all')}>
            Merge into one
          </Button>
        {/if}
        {#if kind !== 'fork'}<Button keys={['B']} onclick={askName}>Put on a new branch…</Button>{/if}
        <Button look="primary" keys={['N']} onclick={() => (kind === 'fork' ? askName() : tree?.editName(chosen))}>
          Name
        </Button>
      {/if}
    {/snippet}
  </Screen>

  {const onclose = () => (dialog = undefined)}
  {#if dialog === 'find'}
    <ClusterPicker title="Find a cluster" onpick={({ id }) => find(id)} {onclose} />
  {:else if chosen && dialog === 'merge'}
    <ClusterPicker
      title="Merge {describe(chosen)} into"
      except={chosen.data.id}
      onpick={(into) => merge(chosen, into)}
      {onclose}
    />
  {:else if chosen && dialog === 'merge all'}
    <MergeAllDialog
      clusters={clustersUnder(chosen).map(({ cluster }) => cluster!)}
      onmerge={(into) => merge(chosen, into)}
      {onclose}
    />
  {:else if chosen && dialog === 'move'}
    <BranchPicker
      title="Move {describe(chosen)} to"
      branches={layout.nodes.filter((node) => node.data.kind === 'branch' && !node.ancestors().includes(chosen))}
      onpick={(target) => move(chosen, target)}
      {onclose}
    />
  {:else if chosen && dialog === 'name'}
    <Dialog title="Name a branch for {describe(chosen)}" {onclose}>
      <NameField bind:value={name} label="Name of the branch" placeholder="Name" onenter={() => group(chosen)} />
      <p class="muted">
        The name covers everything on the branch. Labels are exported as paths, such as Copepoda/Calanoida.
      </p>
      {#snippet actions()}<Button look="primary" disabled={!name.trim()} onclick={() => group(chosen)}>
          Name the branch
        </Button>{/snippet}
    </Dialog>
  {/if}
{:else if arranged.answered}
  <AllDone title="There are no clusters to name yet" />
{/if}

<style>
  .chosen {
    display: block;
    max-width: max(12em, 22vw);
  }
</style>
