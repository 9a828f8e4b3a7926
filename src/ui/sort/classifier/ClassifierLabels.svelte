<script lang="ts">
  import type { ClassifierSummary } from '../../../project/sort/classifier/summary.ts';
  import BreakAtSlashes from '../../components/BreakAtSlashes.svelte';
  import Button from '../../components/Button.svelte';
  import { count, number, percent } from '../../core/wording.ts';
  import SavedExamples from './SavedExamples.svelte';

  let { classifier }: { classifier: NonNullable<ClassifierSummary['latest']> } = $props();
  const SHOWN_AT_FIRST = 12;
  let showsAll = $state(false);
  const { labels, images, accuracy } = $derived(classifier);
  const share = (value?: number) => (value === undefined ? '' : percent(value, 1));
</script>

<h2>What the classifier knows</h2>
<p class="muted">
  {count(labels.length, 'label')}, from {count(images, 'image')}.
  {#if accuracy !== undefined && labels.length > 1}
    Tested on images that it had not learned from, it was right for {share(accuracy)}.
  {/if}
</p>
<table>
  <thead class="muted">
    <tr>
      <th>Label</th>
      <th class="examples">Examples</th>
      <th class="figure">Images</th>
      <th class="figure" title="The share of its predictions that were right">Precision</th>
      <th class="figure" title="The share of its images that were found">Recall</th>
    </tr>
  </thead>
  <tbody>
    {#each showsAll ? labels : labels.slice(0, SHOWN_AT_FIRST) as label, index (index)}
      <tr>
        <th scope="row"><BreakAtSlashes text={label.title} /></th>
        <td class="examples"><SavedExamples examples={label.examples} side={40} /></td>
        <td class="figure">{number(label.images)}</td>
        <td class="figure">{share(label.precision)}</td>
        <td class="figure">{share(label.recall)}</td>
      </tr>
    {/each}
  </tbody>
</table>
{#if !showsAll && labels.length > SHOWN_AT_FIRST}
  <div><Button look="quiet" onclick={() => (showsAll = true)}>Show all {number(labels.length)}</Button></div>
{/if}

<style>
  h2 {
    padding-top: 14px;
    border-top: 1px solid var(--line);
  }
  table {
    border-collapse: collapse;
    font-size: 0.9rem;
    font-variant-numeric: tabular-nums;
  }
  th,
  td {
    padding: 3px 10px 3px 0;
    border-bottom: 1px solid var(--line);
    font-weight: 400;
    text-align: start;
  }
  tbody th {
    overflow-wrap: anywhere;
  }
  .figure {
    text-align: end;
  }
  .examples {
    width: 230px;
  }
  @media (width < 700px) {
    .examples {
      display: none;
    }
  }
</style>
