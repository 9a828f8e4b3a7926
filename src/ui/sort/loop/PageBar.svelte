<script lang="ts">
  import { scaleSymlog } from 'd3-scale';
  import type { Search } from '../../../sorting/page-search.ts';
  import { number } from '../../core/wording.ts';

  let { search }: { search: Search } = $props();
  const { pages, low, high, page, trimmed } = $derived(search);
  // Nearly everything happens on the first few of up to 2,000 pages.
  const scale = $derived(scaleSymlog([0, pages], [0, 100]).constant(3));
  const spans = $derived([
    ['accepted', 0, low] as const,
    ['refused', high, pages] as const,
    ...trimmed.map((done) => ['accepted', done, done + 1] as const),
    ['shown', page, page + 1] as const,
  ]);
</script>

<div class="pages">
  <span>Page {number(page + 1)} of {number(pages)}</span>
  <div class="bar" role="img" aria-label="{low} pages accepted, {pages - high} refused">
    {#each spans as [kind, from, to], index (index)}
      <div class={kind} style:left="{scale(from)}%" style:width="{scale(to) - scale(from)}%"></div>
    {/each}
  </div>
  <span class="muted">{number(low)} accepted · {number(pages - high)} refused</span>
</div>

<style>
  .pages {
    display: flex;
    align-items: center;
    gap: 12px;
    padding: 8px var(--gutter);
    font-size: 0.85rem;
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }
  .bar {
    position: relative;
    flex: 1;
    height: 10px;
    border-radius: 3px;
    background: var(--line);
  }
  .bar div {
    position: absolute;
    height: 100%;
    border-radius: 3px;
  }
  .accepted {
    background: var(--accent);
  }
  .refused {
    background: repeating-linear-gradient(135deg, var(--danger) 0 2px, var(--danger-soft) 2px 6px);
  }
  .shown {
    min-width: 4px;
    background: var(--surface);
    outline: 2px solid var(--text);
  }
  @media (width < 700px), (height < 500px) {
    .pages {
      gap: 8px;
      padding-block: 0 2px;
      font-size: 0.75rem;
    }
  }
</style>
