<script lang="ts">
  import { max } from 'd3-array';
  import type { RecipeName } from '../../../embedding/recipes.ts';
  import type { TruthSource } from '../../../project/sort/evaluation/comparing.ts';
  import type { RoundScores } from '../../../storage/schema.ts';
  import Button from '../../components/Button.svelte';
  import { curveColour } from '../../components/curve-colours.ts';
  import DataTable from '../../components/DataTable.svelte';
  import FileButton from '../../components/FileButton.svelte';
  import Panel from '../../components/Panel.svelte';
  import SharePlot from '../../components/SharePlot.svelte';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count, duration, number, RECIPES } from '../../core/wording.ts';

  const session = getSession<'sort'>();
  const SOURCES = { folders: 'Folder names', labels: 'The names that you gave' };
  const { recipe, jobs } = $derived(session.overview);
  const stage = $derived(jobs.find(({ kind }) => kind === 'compare')?.detail);
  const listed = new Query(session.commands.truthSources, () => session.time);
  const sources = $derived((listed.value ?? []).filter(({ classes }) => classes > 1));
  const latest = new Query(session.commands.latestComparison, () => stage);
  let source: TruthSource | undefined = $derived(sources.at(0)?.source);
  let others = $state<RecipeName[]>([]);
  let training = $state(false);
  let hasNetworks = $state(false);
  let epochs = $state<number | null>(null);
  let saved = $state.raw<File[]>([]);

  const share = (value: number) => `${(100 * value).toFixed(1)}%`;
  const SORTING = ['Complete', 'Clusters', 'Images per click', 'Precision'];
  const sorting = ({ completeness, clusters, efficiency, precision }: RoundScores) => [
    share(completeness),
    number(clusters),
    efficiency.toFixed(2),
    share(precision),
  ];
  function run() {
    const networks = training && hasNetworks ? { epochs: epochs ?? undefined } : undefined;
    return session.run((commands) => commands.compare(source!, [...others], training ? saved : undefined, networks));
  }
</script>

<Panel title="Compare settings" wide>
  <p>
    A simulated user, who knows the labels, sorts your images for six rounds with each clusterer. It compares settings;
    it does not predict a person’s speed. Your own decisions are not touched.
  </p>
  {#if source}
    <label class="field">
      The true labels are
      <select bind:value={source}>
        {#each sources as { source, images, classes } (source)}
          <option value={source}>{SOURCES[source]}: {count(images, 'image')}, {number(classes)} labels</option>
        {/each}
      </select>
    </label>
    <div class="row">
      <span class="muted">Also embed and score:</span>
      {#each Object.entries(RECIPES).filter(([other]) => other !== recipe) as [value, name] (value)}
        <label><input type="checkbox" {value} bind:group={others} /> {name}</label>
      {/each}
    </div>
    <label>
      <input type="checkbox" bind:checked={training} /> Also train a head under each of the paper’s conditions
    </label>
    {#if training}
      <div class="row">
        <FileButton
          name="head"
          accept=".baleen-head"
          onfile={(file) => (saved = [...saved.filter(({ name }) => name !== file.name), file])}
        >
          Add a head from another project…
        </FileButton>
        <span class="muted">{saved.map(({ name }) => name).join(', ')}</span>
      </div>
      <div class="row">
        <label>
          <input type="checkbox" bind:checked={hasNetworks} /> Train the whole network under each too. That can take hours
        </label>
        {#if hasNetworks}
          <label>Epochs <input type="number" min="1" step="1" placeholder="usual" bind:value={epochs} /></label>
        {/if}
      </div>
    {/if}
    <div class="row">
      <Button look="primary" keys={['Enter']} disabled={stage !== undefined} onclick={run}>Compare</Button>
    </div>
  {:else if listed.answered}
    <p class="muted">
      This needs at least two labels. Import images in a folder for each class, or name some clusters.
    </p>
  {/if}

  {#if latest.value}
    {const { images, clusterers, features, heads } = $derived(latest.value)}
    <h2>Clusterers, on {count(images, 'image')} with the {latest.value.recipe} features</h2>
    <DataTable
      label="Clusterers"
      headings={['Clusterer', ...SORTING, 'Clustering time']}
      rows={clusterers.map(({ name, scores }, index) => ({
        name,
        colour: curveColour(index),
        cells: [...sorting(scores), duration(scores.clusterSeconds)],
      }))}
    />
    <SharePlot
      curves={clusterers.map(({ curve }, index) => ({
        colour: curveColour(index),
        points: curve.map(({ clicks, sorted }) => [clicks, sorted / images]),
      }))}
      end={max(clusterers, ({ scores }) => scores.clicks)}
      across="clicks"
      up="sorted"
      height={220}
    />
    {#if features.length > 0}
      <h2>Features: F1 of a nearest-centroid classifier</h2>
      <DataTable
        label="Features"
        headings={[
          'Model',
          'Unreduced',
          ...features[0].scores.slice(1).map(({ dimensions }) => `PCA to ${dimensions}`),
        ]}
        rows={features.map(({ recipe, scores }) => ({ name: recipe, cells: scores.map(({ f1 }) => f1.toFixed(3)) }))}
      />
    {/if}
    {#if heads}
      <h2>Training: F1 at 32 dimensions, on the half that training did not see</h2>
      <DataTable
        label="Heads and reductions"
        headings={['Training', 'Unreduced', 'PCA', 'Single-stage', 'Multi-stage']}
        rows={heads.map(({ name, f1 }) => ({
          name,
          cells: [f1.unreduced, f1.pca, f1.single, f1.multi].map((value) => value?.toFixed(3) ?? ''),
        }))}
      />
      <h2>Training: sorting that half, with no learning from clicks</h2>
      <DataTable
        label="Sorting with each head"
        headings={['Training', ...SORTING]}
        rows={heads.map(({ name, scores }) => ({ name, cells: sorting(scores) }))}
      />
    {/if}
  {/if}
</Panel>
