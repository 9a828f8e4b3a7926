<script lang="ts">
  import type { ClusterSummary } from '../../../project/sort/labels/browsing.ts';
  import PathText from '../../components/PathText.svelte';
  import { count } from '../../core/wording.ts';
  import Examples from './Examples.svelte';

  let { cluster, side = 60 }: { cluster: ClusterSummary; side?: number } = $props();
</script>

<span class="line">
  <span class="words">
    <strong><PathText path={cluster.title} /></strong>
    <span class="muted">{count(cluster.size, 'image')}</span>
  </span>
  <Examples images={cluster.examples} {side} />
</span>

<style>
  .line {
    flex: 1;
    display: flex;
    align-items: center;
    gap: 12px;
    min-width: 0;
  }
  .words {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    width: min(280px, 55%);
  }
</style>
