<script lang="ts">
  import type { Snippet } from 'svelte';

  let { problem = false, children }: { problem?: boolean; children: Snippet } = $props();
</script>

<div class={['row', { problem }]} role={problem ? 'alert' : undefined}>{@render children()}</div>

<style>
  div {
    padding: 3px var(--gutter);
    flex: none;
    min-height: 42px;
    background: var(--accent-soft);
    font-size: 0.9rem;
    font-variant-numeric: tabular-nums;
  }
  .problem {
    background: var(--danger-soft);
  }
  @media (width < 700px), (height < 500px) {
    div {
      --control: 28px;
      flex-wrap: nowrap;
      gap: 6px;
      min-height: 30px;
      padding-block: 1px;
      font-size: 0.8rem;
      line-height: 1.25;
    }
    div > :global(:is(a, button)) {
      flex: none;
    }
  }
</style>
