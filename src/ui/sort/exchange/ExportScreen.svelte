<script lang="ts">
  import { sum } from 'd3-array';
  import { SvelteSet } from 'svelte/reactivity';
  import Button from '../../components/Button.svelte';
  import Download from '../../components/Download.svelte';
  import Figures from '../../components/Figures.svelte';
  import Panel from '../../components/Panel.svelte';
  import SharePlot from '../../components/SharePlot.svelte';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count, number, percent, perClick } from '../../core/wording.ts';
  import CarriedColumns from './CarriedColumns.svelte';
  import LabelCounts from './LabelCounts.svelte';

  const session = getSession<'sort'>();
  const { commands } = session;
  const { images, sorted, clicks, clusters, unnamed } = $derived(session.overview);
  const carried = new SvelteSet<string>();
  const curve = new Query(commands.progressCurve, () => session.time);
  const listed = new Query(commands.listClusters, () => session.time);
  const seen = $derived(sum(listed.value ?? [], (cluster) => cluster.seen));
  const summary = new Query(commands.predictionSummary, () => session.time);
  const predicted = $derived(summary.value?.predicted ?? 0);
</script>

<Panel title="Exports" wide>
  <p>
    {number(sorted)} of {count(images, 'image')} sorted{#if sorted > 0}, and {percent(seen, sorted)} of those validated{/if}.
    {#if predicted > 0}A classifier has predicted the labels of {number(predicted)} more.{/if}
  </p>
  <LabelCounts clusters={listed.value ?? []} predicted={summary.value?.labels ?? []} />
  {#if unnamed > 0}
    <p class="muted">
      Labels will be empty for <a href="#{session.path('name')}">{count(unnamed, 'cluster')} without a name</a>.
    </p>
  {/if}
  <div class="row">
    <Download name="labels.csv" main disabled={images === 0} make={() => commands.exportLabels([...carried])}>
      Download CSV
    </Download>
    <p class="grow muted">A row for every image, with its id and label.</p>
  </div>
  <CarriedColumns chosen={carried} />
  <div class="offers">
    <Button disabled={images === 0} onclick={() => session.go('export', 'counts')}>Counts…</Button>
    <p>By sample and label, with concentrations and their formula.</p>
    <Button disabled={images === 0} onclick={() => session.go('export', 'archive')}>Darwin Core…</Button>
    <p>An archive for OBIS and GBIF. You see what is missing first.</p>
    <Button disabled={images === 0} onclick={() => session.go('export', 'methods')}>Methods…</Button>
    <p>A paragraph for your paper, and a record of how the work was done.</p>
    <Button disabled={sorted + predicted === 0} onclick={() => session.go('export', 'ecotaxa')}>EcoTaxa update…</Button>
    <p>Sends the labels back. You see what will change first.</p>
    <Download name="record.csv" disabled={sorted + predicted === 0} make={commands.exportRecord}>Record</Download>
    <p>Who or what gave each label, and when.</p>
    <Download name="folders.zip" disabled={sorted === 0} make={commands.exportLabelFolders}>Folders</Download>
    <p>A zip of the sorted images, with a folder for each label.</p>
    <Download name="tree.zip" disabled={images === 0} make={commands.exportTree}>MorphoCluster tree</Download>
    <p>The clusters, their branches and their rejections.</p>
    <Download name="flat labels.csv" disabled={sorted === 0} make={commands.exportFlatLabels}>
      MorphoCluster labels
    </Download>
    <p>The id and label of each sorted image.</p>
    <Button onclick={() => session.go('predict')}>Classifier…</Button>
    <p>Saves what this project knows, so that the next collection can start from it.</p>
    <Download name="features.zip" disabled={images === 0} make={commands.exportFeatures}>Features</Download>
    <p>An npy file and its ids.</p>
  </div>
  {#if curve.value && sorted > 0}
    {const points = $derived(curve.value.map((point): [number, number] => [point.clicks, point.sorted / images]))}
    <h2>How the sorting went</h2>
    <Figures
      figures={[
        [number(clusters), 'clusters'],
        [number(clicks), 'clicks'],
        [perClick(sorted, clicks), 'images per click'],
      ]}
    />
    <SharePlot curves={[{ colour: 'var(--accent)', points }]} end={clicks} across="clicks" up="sorted" />
  {/if}
</Panel>
