<script lang="ts">
  import type { ClusterSettings } from '../../sorting/schedule.ts';
  import Button from '../components/Button.svelte';
  import NumberFields from '../components/NumberFields.svelte';
  import Panel from '../components/Panel.svelte';
  import { Query } from '../query.svelte.ts';
  import { getSession } from '../session.svelte.ts';
  import { count, number } from '../wording.ts';
  import AllDone from './AllDone.svelte';

  const session = getSession<'sort'>();
  const { images, embedded, clusterable, rounds, toValidate } = $derived(session.overview);
  const labels = {
    k: 'Number of clusters (k)',
    coreShare: 'Core share (up to 1)',
    smallestCore: 'Smallest core',
    iterations: 'k-means iterations',
  };
  let typed = $state.raw<Partial<ClusterSettings>>({});
  const defaults = new Query(
    () => session.commands.nextClusterSettings(),
    () => [clusterable, rounds],
  );

  async function run() {
    if (await session.run((commands) => commands.cluster(typed))) await session.go('validate');
  }
</script>

{#if clusterable === 0}
  <AllDone title={images > 0 && embedded === images ? 'Every image is sorted' : 'Nothing to cluster yet'} />
{:else}
  <Panel title={rounds > 0 ? `Round ${rounds + 1}: cluster what is left` : 'Find clusters'}>
    <p>
      Baleen groups the {count(clusterable, 'unsorted image')} by how they look, and proposes the most typical few of each
      group for you to check.
      {#if rounds > 0}Each round looks for smaller groups, and leaves approved clusters alone.{/if}
    </p>
    {#if embedded < images}
      <p class="muted">Another {number(images - embedded)} are not embedded yet. Clusters can grow into them later.</p>
    {/if}
    {#if toValidate > 0}
      <p class="muted">This replaces the {count(toValidate, 'cluster')} still waiting to be validated.</p>
    {/if}
    <div class="row">
      <Button look="primary" keys={['Enter']} disabled={session.busy} onclick={run}>
        {rounds > 0 ? 'Cluster again' : 'Find clusters'}
      </Button>
    </div>
    <details>
      <summary class="muted">Advanced</summary>
      <NumberFields {labels} defaults={defaults.value} bind:typed />
      <p class="muted">Shrunken k-means keeps only each cluster’s core. An empty field follows the data.</p>
    </details>
  </Panel>
{/if}
