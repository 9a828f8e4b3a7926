<script lang="ts">
  import { sum } from 'd3-array';
  import type { ClusterSummary } from '../../../project/sort/labels/browsing.ts';
  import BreakAtSlashes from '../../components/BreakAtSlashes.svelte';
  import Button from '../../components/Button.svelte';
  import Dialog from '../../components/Dialog.svelte';
  import { count } from '../../core/wording.ts';
  import ClusterLine from './ClusterLine.svelte';

  interface Props {
    clusters: ClusterSummary[];
    onmerge: (into: ClusterSummary) => void;
    onclose: () => void;
  }

  let { clusters, onmerge, onclose }: Props = $props();
  const SHOWN = 4;
  const largestFirst = $derived(clusters.toSorted((a, b) => b.size - a.size));
  const into = $derived(largestFirst[0]);
  const images = $derived(sum(clusters, ({ size }) => size));
</script>

<Dialog title="Merge {count(clusters.length, 'cluster')} into one?" {onclose}>
  <p>
    All {count(images, 'image')} go into the largest, <strong><BreakAtSlashes text={into.title} /></strong>, and share
    one label. Undo parts them again.
  </p>
  <div class="stack">
    {#each largestFirst.slice(0, SHOWN) as cluster (cluster.id)}<ClusterLine {cluster} side={44} />{/each}
    {#if clusters.length > SHOWN}<p class="muted">and {count(clusters.length - SHOWN, 'more cluster')}</p>{/if}
  </div>
  {#snippet actions()}
    <Button onclick={onclose}>Cancel</Button>
    <Button look="primary" keys={['Enter']} onclick={() => onmerge(into)}>
      Merge {count(clusters.length, 'cluster')}
    </Button>
  {/snippet}
</Dialog>

<style>
  div {
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
  }
</style>
