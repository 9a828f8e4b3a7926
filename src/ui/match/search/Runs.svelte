<script lang="ts">
  import { curveColour } from '../../components/curve-colours.ts';
  import DataTable from '../../components/DataTable.svelte';
  import SharePlot from '../../components/SharePlot.svelte';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { duration, percent } from '../../core/wording.ts';
  import { runName } from './method-names.ts';
  import TableButton from '../exchange/TableButton.svelte';

  const session = getSession<'match'>();
  let tables = $state(0);
  const working = $derived(session.overview.jobs.length > 0);
  const listed = new Query(session.commands.listRuns, () => [tables, working, session.time]);
  const runs = $derived(listed.value ?? []);
  const scored = $derived(runs.some(({ evaluation }) => evaluation));

  const rows = $derived(
    runs.map(({ options, evaluation, seconds, tried, passed, recall, current }, index) => ({
      name: runName(options) + (current ? ' (in use)' : ''),
      colour: evaluation && curveColour(index),
      cells: [
        ...(evaluation ? [evaluation.ap.toFixed(3), evaluation.top1.toFixed(3), String(evaluation.first100)] : []),
        duration(seconds),
        tried > 0 ? percent(tried - passed, tried) : '–',
        recall ? `${percent(recall.visited, 1)}, ${percent(recall.returned, 1)}` : '–',
      ],
    })),
  );
</script>

{#if runs.length > 0}
  <section class="stack">
    <h2>Runs</h2>
    <DataTable
      label="Runs"
      headings={[
        'Run',
        ...(scored ? ['AP', 'Top-1', 'Right of first 100'] : []),
        'Time',
        'Hypotheses rejected early',
        'Neighbours visited, kept',
      ]}
      {rows}
    />
    {#if scored}
      {const curves = $derived(
        runs.map(({ evaluation }, index) => ({ colour: curveColour(index), points: evaluation?.curve ?? [] })),
      )}
      <SharePlot {curves} across="recall" up="precision" height={240} />
      <SharePlot
        curves={runs.map(({ evaluation }, index) => ({
          colour: curveColour(index),
          points: evaluation!.review.map(([verdicts, found]) => [verdicts, found]),
        }))}
        end={Math.max(...runs.map(({ evaluation }) => evaluation!.review.at(-1)![0]))}
        across="verdicts of a reviewer who is never wrong"
        up="true pairs found"
        height={240}
      />
    {/if}
    <div class="row"><TableButton table="truth" onimport={() => tables++} /></div>
  </section>
{/if}

<style>
  section {
    grid-template-columns: minmax(0, 1fr);
    margin-top: 18px;
  }
</style>
