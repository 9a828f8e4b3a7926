<script lang="ts">
  import Button from '../../components/Button.svelte';
  import { getSession } from '../../core/session.svelte.ts';
  import { count } from '../../core/wording.ts';

  const session = getSession<'sort'>();
  const { next, rounds, clustersRanOut, toValidate, toGrow, isPlanning, unnamed } = $derived(session.overview);
  const clusterLabel = $derived.by(() => {
    if (clustersRanOut) return 'Sort the rest by nearest label';
    if (session.overview.unfamiliarToCluster > 0) return 'Cluster the unfamiliar';
    return rounds > 0 ? 'Cluster again' : 'Find clusters';
  });
  const label = $derived(
    {
      images: 'See the images',
      cluster: clusterLabel,
      validate: `Validate ${count(toValidate, session.overview.arePagesWaiting ? 'page' : 'cluster')}`,
      grow: isPlanning ? 'Go on to growing' : `Grow ${count(toGrow, 'cluster')}`,
      predict: 'See the predictions',
      name: `Name ${count(unnamed, 'cluster')}`,
      results: 'See the results',
    }[next],
  );

  async function onclick() {
    if (next !== 'cluster') return session.go(next);
    const proposed = await session.run((commands) =>
      clustersRanOut ? commands.predictRest('all') : commands.cluster(),
    );
    if (proposed) await session.go('validate');
  }
</script>

<Button look="primary" keys={['Enter']} disabled={session.busy} {onclick}>{label}</Button>
