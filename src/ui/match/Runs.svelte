<script lang="ts">
  import SharePlot from '../components/SharePlot.svelte';
  import { Query } from '../query.svelte.ts';
  import { getSession } from '../session.svelte.ts';
  import { duration, percent } from '../wording.ts';
  import { runName } from './method-names.ts';
  import TableButton from './TableButton.svelte';

  const session = getSession<'match'>();
  /** Told apart with any kind of colour vision (Okabe and Ito). */
  const COLOURS = ['#0072b2', '#e69f00', '#009e73', '#cc79a7', '#d55e00', '#56b4e9', '#888888'];
  let tables = $state(0);
  const working = $derived(session.overview.jobs.length > 0);
  const listed = new Query(session.commands.listRuns, () => [tables, working, session.time]);
  const runs = $derived(
    (listed.value ?? []).map((run, index) => ({ ...run, colour: COLOURS[index % COLOURS.length] })),
  );
  const scored = $derived(runs.some(({ evaluation }) => evaluation));
</script>

{#if runs.length > 0}
  <section class="stack">
    <h2>Runs</h2>
    <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
    <div class="table" tabindex="0" role="region" aria-label="Runs">
      <table>
        <thead>
          <tr>
            <th>Run</th>
            {#if scored}<th>AP</th><th>Top-1</th><th title="True pairs among the first 100">First 100</th>{/if}
            <th>Time</th>
            <th title="RANSAC hypotheses dropped by the check on scale and angle">Rejected early</th>
            <th title="True neighbours in the visited buckets, and after the cut by Hamming distance">Recall</th>
          </tr>
        </thead>
        <tbody>
          {#each runs as { options, evaluation, seconds, tried, passed, recall, current, colour } (runName(options))}
            <tr>
              <th scope="row">
                {#if scored}<i style:background={colour}></i>{/if}{runName(options)}
                {#if current}<span class="muted">(in use)</span>{/if}
              </th>
              {#if evaluation}
                <td>{evaluation.ap.toFixed(3)}</td><td>{evaluation.top1.toFixed(3)}</td><td>{evaluation.first100}</td>
              {/if}
              <td>{duration(seconds)}</td>
              <td>{tried > 0 ? percent(tried - passed, tried) : '–'}</td>
              <td>{recall ? `${percent(recall.visited, 1)}, ${percent(recall.returned, 1)}` : '–'}</td>
            </tr>
          {/each}
        </tbody>
      </table>
    </div>
    {#if scored}
      <SharePlot
        curves={runs.map(({ colour, evaluation }) => ({ colour, points: evaluation?.curve ?? [] }))}
        across="recall"
        up="precision"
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
  .table {
    overflow-x: auto;
  }
  table {
    width: 100%;
    border-collapse: collapse;
    font-variant-numeric: tabular-nums;
  }
  th,
  td {
    padding: 5px 8px;
    border-bottom: 1px solid var(--line);
    font-weight: 400;
    text-align: end;
    white-space: nowrap;
  }
  thead {
    color: var(--muted);
  }
  th:first-child {
    padding-left: 0;
    text-align: start;
    white-space: normal;
  }
  i {
    display: inline-block;
    width: 14px;
    height: 4px;
    margin-right: 6px;
    vertical-align: middle;
  }
</style>
