<script lang="ts">
  import { sum } from 'd3-array';
  import Button from '../components/Button.svelte';
  import Panel from '../components/Panel.svelte';
  import { download } from '../files.ts';
  import { Query } from '../query.svelte.ts';
  import { getSession } from '../session.svelte.ts';
  import { count, number, percent, perClick } from '../wording.ts';
  import ProgressPlot from './ProgressPlot.svelte';

  const session = getSession();
  const { images, sorted, clicks, clusters, unnamed, settings } = $derived(session.overview);
  const curve = new Query(session.commands.progressCurve, () => session.time);
  const listed = new Query(session.commands.listClusters, () => session.time);
  const seen = $derived(sum(listed.value ?? [], (cluster) => cluster.seen));

  async function save() {
    const done = await session.run((commands) => commands.exportLabels());
    // The Swedish locale writes the local date as year-month-day.
    if (done) download(done.result, `${settings.name} labels ${new Date().toLocaleDateString('sv')}.csv`);
  }
</script>

<Panel title="Export the labels">
  <dl>
    <div>
      <dt>of {number(images)} sorted</dt>
      <dd>{percent(sorted, images)}</dd>
    </div>
    <div>
      <dt>of those seen</dt>
      <dd>{percent(seen, sorted)}</dd>
    </div>
    <div>
      <dt>clusters</dt>
      <dd>{number(clusters)}</dd>
    </div>
    <div>
      <dt>images per click</dt>
      <dd>{perClick(sorted, clicks)}</dd>
    </div>
  </dl>
  {#if curve.value && sorted > 0}<ProgressPlot points={curve.value} {images} />{/if}
  <p>
    The table has a row for every image: its id, cluster and label, and whether it was really on screen or accepted
    along with its neighbours.
  </p>
  {#if unnamed > 0}
    <p class="muted">
      Labels will be empty for <a href="#{session.path('name')}">{count(unnamed, 'cluster')} without a name</a>.
    </p>
  {/if}
  <div class="row">
    <Button look="primary" keys={['Enter']} disabled={images === 0} onclick={save}>Download CSV</Button>
  </div>
</Panel>

<style>
  dl {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(120px, 1fr));
    gap: 12px;
    margin: 0;
  }
  dl div {
    display: flex;
    flex-direction: column-reverse;
    justify-content: start;
  }
  dd {
    margin: 0;
    font-size: 1.5rem;
    font-weight: 600;
  }
  dt {
    color: var(--muted);
    font-size: 0.85rem;
  }
</style>
