<script lang="ts">
  import type { Commands } from '../../../project/commands.ts';
  import type { Algorithm, ClusterNumbers } from '../../../sorting/schedule.ts';
  import Button from '../../components/Button.svelte';
  import NumberFields from '../../components/NumberFields.svelte';
  import Panel from '../../components/Panel.svelte';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count, number } from '../../core/wording.ts';
  import AllDone from './AllDone.svelte';
  import LeafPreview from './LeafPreview.svelte';

  const session = getSession<'sort'>();
  const { images, embedded, sorted, clusterable, rounds, toValidate, unfamiliarToCluster } = $derived(session.overview);
  const KMEANS = {
    k: 'Number of clusters (k)',
    coreShare: 'Core share (up to 1)',
    smallestCore: 'Smallest core',
    iterations: 'k-means iterations',
  };
  const ALGORITHMS: Record<Algorithm, { name: string; labels: Partial<Record<keyof ClusterNumbers, string>> }> = {
    shrunken: { name: 'Shrunken k-means: the core of each cluster', labels: KMEANS },
    partial: {
      name: 'Partially labelled k-means: builds on the approved clusters',
      labels: { ...KMEANS, noiseShare: 'Noise share' },
    },
    hdbscan: {
      name: 'HDBSCAN*: the densest regions',
      labels: { minClusterSize: 'Minimum cluster size', minSamples: 'Neighbours (k)' },
    },
  };
  let picked = $state<Algorithm>();
  let typed = $state.raw<Partial<ClusterNumbers>>({});
  const defaults = new Query(
    () => session.commands.nextClusterSettings(),
    () => [clusterable, unfamiliarToCluster, rounds],
  );
  const hints = new Query(session.commands.countHints, () => session.time);
  const subject = $derived(
    unfamiliarToCluster > 0 ? count(unfamiliarToCluster, 'unfamiliar image') : count(clusterable, 'unsorted image'),
  );
  const algorithm = $derived(picked ?? defaults.value?.algorithm);
  const chosenSettings = $derived(picked ? { ...typed, algorithm: picked } : { ...typed });

  async function propose(work: (commands: Commands<'sort'>) => Promise<void>) {
    if (await session.run(work)) await session.go('validate');
  }

  function choose(value?: Algorithm) {
    picked = value;
    typed = {};
  }
</script>

{#if clusterable === 0}
  <AllDone title={images > 0 && embedded === images ? 'Every image is sorted' : 'Nothing to cluster yet'}>
    {#if embedded > 0}<a href="#{session.path('cluster', 'compare')}">Compare settings on these labels</a>{/if}
  </AllDone>
{:else}
  <Panel title={rounds > 0 ? `Round ${rounds + 1}: cluster what is left` : 'Find clusters'}>
    <p>
      Baleen groups the {subject} by how they look, and proposes the most typical few of each group for you to check.
      {#if unfamiliarToCluster > 0}The round after this one takes in all the unsorted.{/if}
      {#if rounds > 0}Each round looks for smaller groups, and leaves approved clusters alone.{/if}
    </p>
    {#if embedded < images}
      <p class="muted">Another {number(images - embedded)} are not embedded yet. Clusters can grow into them later.</p>
    {/if}
    {#if toValidate > 0}
      <p class="muted">This replaces the {count(toValidate, 'cluster')} still waiting to be validated.</p>
    {/if}
    <div class="row">
      <Button
        look="primary"
        keys={['Enter']}
        disabled={session.busy}
        onclick={() => propose((commands) => commands.cluster(chosenSettings))}
      >
        {rounds > 0 ? 'Cluster again' : 'Find clusters'}
      </Button>
    </div>
    {#if hints.value}
      <div class="offers">
        <Button keys={['H']} disabled={session.busy} onclick={() => propose((commands) => commands.proposeHints())}>
          Check the predictions
        </Button>
        <p>{count(hints.value, 'unsorted image')} came with a predicted or dubious label.</p>
      </div>
    {/if}
    {#if sorted > 0 || session.overview.prediction}
      <div class="offers">
        <Button
          keys={['S']}
          disabled={session.busy}
          onclick={() => propose((commands) => commands.predictRest('surest'))}
        >
          Suggest labels
        </Button>
        <p class="muted">Predicts the rest, and offers each label’s surest page. The unfamiliar is left alone.</p>
        <Button keys={['L']} disabled={session.busy} onclick={() => propose((commands) => commands.predictRest('all'))}>
          Sort by nearest label
        </Button>
        <p class="muted">For when clusters run out: all the rest, a page at a time.</p>
      </div>
    {/if}
    <details>
      <summary class="muted">Advanced</summary>
      {#if algorithm}
        <label class="field">
          Clusterer
          <select bind:value={() => algorithm, choose}>
            {#each Object.entries(ALGORITHMS) as [value, { name }] (value)}<option {value}>{name}</option>{/each}
          </select>
        </label>
        <NumberFields labels={ALGORITHMS[algorithm].labels} defaults={defaults.value} bind:typed />
        {#if algorithm === 'hdbscan'}
          <LeafPreview
            minSamples={typed.minSamples}
            bind:size={
              () => typed.minClusterSize ?? defaults.value!.minClusterSize,
              (minClusterSize) => (typed = { ...typed, minClusterSize })
            }
          />
        {/if}
      {/if}
      <p class="muted">
        An empty field follows the data. With some labels, you can <a href="#{session.path('cluster', 'compare')}">
          compare settings
        </a>.
      </p>
    </details>
  </Panel>
{/if}
