<script lang="ts">
  import { rollups, sort, sum } from 'd3-array';
  import type { PredictedLabel } from '../../../project/sort/classifier/summary.ts';
  import type { ClusterSummary } from '../../../project/sort/labels/browsing.ts';
  import BreakAtSlashes from '../../components/BreakAtSlashes.svelte';
  import { count, number } from '../../core/wording.ts';
  import Thumb from '../../grid/Thumb.svelte';

  let { clusters, predicted }: { clusters: ClusterSummary[]; predicted: PredictedLabel[] } = $props();
  const SHOWN = 8;

  function total(same: Pick<ClusterSummary, 'size' | 'seen' | 'examples'>[]) {
    return {
      images: sum(same, ({ size }) => size),
      validated: sum(same, ({ seen }) => seen),
      example: same[0].examples[0],
    };
  }

  const labels = $derived.by(() => {
    const filled = clusters.filter(({ size }) => size > 0);
    const unseen = predicted.map(({ title, images, examples }) => ({ title, size: images, seen: 0, examples }));
    const totals = rollups([...filled, ...unseen], total, ({ title }) => title);
    return sort(totals, ([, { images }]) => -images);
  });
  const others = $derived(labels.slice(SHOWN));
  const share = (images: number) => `${(100 * images) / labels[0][1].images}%`;
</script>

{#if labels.length > 0}
  <ul aria-label="Images of each label">
    {#each labels.slice(0, SHOWN) as [label, { images, validated, example }] (label)}
      <li>
        <Thumb image={example} side={32} />
        <span class="label"><BreakAtSlashes text={label} /></span>
        <span class="bar" title="{number(validated)} validated, {number(images - validated)} predicted">
          <i style:width={share(validated)}></i><i class="predicted" style:width={share(images - validated)}></i>
        </span>
        <span class="number">{number(images)}</span>
      </li>
    {/each}
  </ul>
  <p class="row muted">
    <span class="grow">
      {#if others.length > 0}
        {const rest = $derived(sum(others, ([, { images }]) => images))}
        And {count(rest, 'image')} in {count(others.length, 'more label')}.
      {/if}
    </span>
    <span><i></i> validated</span>
    <span><i class="predicted"></i> predicted</span>
  </p>
{/if}

<style>
  ul {
    display: grid;
    grid-template-columns: auto fit-content(45%) minmax(0, 1fr) auto;
    gap: 3px 10px;
    margin: 0;
    padding: 0;
  }
  li {
    grid-column: 1 / -1;
    display: grid;
    grid-template-columns: subgrid;
    align-items: center;
  }
  ul,
  p {
    font-size: 0.9rem;
  }
  .label {
    overflow-wrap: anywhere;
  }
  .bar {
    display: flex;
  }
  .number {
    text-align: end;
    font-variant-numeric: tabular-nums;
  }
  i {
    display: inline-block;
    width: 11px;
    height: 11px;
    background: var(--accent);
  }
  .predicted {
    opacity: 0.35;
  }
</style>
