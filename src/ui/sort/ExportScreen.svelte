<script lang="ts">
  import { sum } from 'd3-array';
  import Button from '../components/Button.svelte';
  import Figures from '../components/Figures.svelte';
  import Panel from '../components/Panel.svelte';
  import SharePlot from '../components/SharePlot.svelte';
  import { download } from '../files.ts';
  import { Query } from '../query.svelte.ts';
  import { getSession } from '../session.svelte.ts';
  import { count, number, percent, perClick, today } from '../wording.ts';

  const session = getSession<'sort'>();
  const { images, sorted, clicks, clusters, unnamed, settings } = $derived(session.overview);
  const curve = new Query(session.commands.progressCurve, () => session.time);
  const listed = new Query(session.commands.listClusters, () => session.time);
  const seen = $derived(sum(listed.value ?? [], (cluster) => cluster.seen));

  async function save() {
    const done = await session.run((commands) => commands.exportLabels());
    if (done) download(done.result, `${settings.name} labels ${today()}.csv`);
  }
</script>

<Panel title="Export the labels">
  <Figures
    figures={[
      [percent(sorted, images), `of ${number(images)} sorted`],
      [percent(seen, sorted), 'of those were seen'],
      [number(clusters), 'clusters'],
      [perClick(sorted, clicks), 'images per click'],
    ]}
  />
  {#if curve.value && sorted > 0}
    {const points = $derived(curve.value.map((point): [number, number] => [point.clicks, point.sorted / images]))}
    <SharePlot curves={[{ colour: 'var(--accent)', points }]} end={clicks} across="clicks" up="sorted" />
  {/if}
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
