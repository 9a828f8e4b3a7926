<script lang="ts">
  import Button from '../../components/Button.svelte';
  import Dialog from '../../components/Dialog.svelte';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import ClusterLine from './ClusterLine.svelte';

  const session = getSession<'sort'>();
  const found = new Query(session.commands.likelyDuplicates, () => session.time);
  const pair = $derived(found.value?.at(0));
  let open = $state(false);

  async function decide(merge: boolean) {
    if (!pair || found.loading) return;
    const [kept, other] = pair.toSorted((a, b) => b.size - a.size).map(({ id }) => id);
    await session.run((commands) => (merge ? commands.mergeClusters([other], kept) : commands.keepApart(other, kept)));
  }

  $effect(() => {
    if (!pair) open = false;
  });
</script>

{#if pair}
  <Button keys={['D']} onclick={() => (open = true)}>Likely duplicates ({found.value?.length})</Button>
  {#if open}
    <Dialog title="Are these two one kind?" size="wide" onclose={() => (open = false)}>
      {#each pair as cluster (cluster.id)}<ClusterLine {cluster} side={96} />{/each}
      {#snippet actions()}
        <Button keys={['K']} onclick={() => decide(false)}>Keep apart</Button>
        <Button look="primary" keys={['M']} onclick={() => decide(true)}>Merge</Button>
      {/snippet}
    </Dialog>
  {/if}
{/if}
