<script lang="ts">
  import { index, sort, sum } from 'd3-array';
  import type { Confusion } from '../../../sorting/audit.ts';
  import PathText from '../../components/PathText.svelte';
  import { number } from '../../core/wording.ts';

  let { cells }: { cells: Confusion[] } = $props();
  /** More would not fit, and the download has them all. */
  const MOST_LABELS = 20;

  const byLabels = $derived(
    index(
      cells,
      ({ given }) => given,
      ({ truth }) => truth,
    ),
  );
  const labels = $derived(new Set(cells.flatMap(({ given, truth }) => [given, truth]).filter((label) => !!label)));
  const mistakes = $derived(cells.filter(({ given, truth }) => given !== truth));
  const mistakesOf = (label?: string) =>
    sum(mistakes, ({ given, truth, answers }) => (given === label || truth === label ? answers : 0));
  const mostConfused = $derived(sort(labels, (label) => -mistakesOf(label)).slice(0, MOST_LABELS));
  /** The last row and column stand for no label. */
  const shown = $derived([...mostConfused.toSorted((a, b) => a!.localeCompare(b!)), undefined]);
</script>

<h3>Confusion matrix</h3>
<p class="muted">
  Rows are the labels that the images had, and columns your answers, numbered like the rows.
  {#if labels.size > MOST_LABELS}
    These are the {MOST_LABELS} most confused of {number(labels.size)} labels. The download has them all.
  {/if}
</p>
<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<div tabindex="0" role="region" aria-label="Confusion matrix">
  <table>
    <thead>
      <tr>
        <td></td>
        {#each shown as truth, column (truth)}
          <th scope="col" title={truth} aria-label={truth}>{truth ? column + 1 : 'None'}</th>
        {/each}
      </tr>
    </thead>
    <tbody>
      {#each shown as given, row (given)}
        <tr>
          <th scope="row">
            <span class="name">
              <span class="muted">{given ? row + 1 : ''}</span><PathText path={given ?? 'Unsorted'} />
            </span>
          </th>
          {#each shown as truth (truth)}
            {const answers = $derived(byLabels.get(given)?.get(truth)?.answers)}
            <td
              class={answers ? (given === truth ? 'right' : 'wrong') : undefined}
              title={answers ? `${given ?? 'Unsorted'} → ${truth ?? 'no label'}` : undefined}
            >
              {answers ? number(answers) : ''}
            </td>
          {/each}
        </tr>
      {/each}
    </tbody>
  </table>
</div>

<style>
  h3 {
    margin: 0;
    font-size: 1rem;
  }
  div {
    overflow: auto;
    font-size: 0.8rem;
  }
  table {
    border-collapse: collapse;
    font-variant-numeric: tabular-nums;
    text-align: center;
  }
  th {
    font-weight: 400;
  }
  thead {
    color: var(--muted);
  }
  tbody td {
    min-width: 24px;
    height: 24px;
    padding: 0 2px;
    border: 1px solid var(--line);
  }
  .name {
    display: grid;
    grid-template-columns: 1.8em minmax(0, 1fr);
    width: max-content;
    max-width: min(190px, 36vw);
    padding-right: 8px;
    text-align: start;
  }
  .right {
    background: var(--accent-soft);
  }
  .wrong {
    background: var(--danger-soft);
    color: var(--danger);
    font-weight: 600;
  }
</style>
