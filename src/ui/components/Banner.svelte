<script lang="ts">
  import type { Snippet } from 'svelte';

  let { problem = false, children }: { problem?: boolean; children: Snippet } = $props();
</script>

<div class={['row', { problem }]} role={problem ? 'alert' : undefined}>{@render children()}</div>

<style>
  div {
    padding: 3px var(--gutter);
    min-height: 42px;
    background: var(--accent-soft);
    font-size: 0.9rem;
    font-variant-numeric: tabular-nums;
  }
  .problem {
    background: var(--danger-soft);
  }
</style>
