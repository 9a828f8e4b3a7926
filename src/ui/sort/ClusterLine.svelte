<script lang="ts">
  import type { ClusterSummary } from '../../project/sort/browsing.ts';
  import { count } from '../wording.ts';
  import Examples from './Examples.svelte';

  let { cluster, side = 60 }: { cluster: ClusterSummary; side?: number } = $props();
</script>

<span class="line">
  <span class="words">
    <strong class="clip" title={cluster.title}>{cluster.title}</strong>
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
    width: min(200px, 40%);
  }
</style>
