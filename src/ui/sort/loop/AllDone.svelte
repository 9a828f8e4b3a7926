<script lang="ts">
  import type { Snippet } from 'svelte';
  import Panel from '../../components/Panel.svelte';
  import { getSession } from '../../core/session.svelte.ts';
  import { count, number } from '../../core/wording.ts';
  import NextButton from './NextButton.svelte';

  let { title, children }: { title: string; children?: Snippet } = $props();
  const session = getSession<'sort'>();
  const { next, images, sorted, clusters, clusterable, unfamiliarToCluster } = $derived(session.overview);
  const advice = $derived(
    {
      images: 'Clustering can start once enough images are embedded.',
      cluster:
        unfamiliarToCluster > 0
          ? `Next, look for new kinds among the ${count(unfamiliarToCluster, 'unfamiliar image')}.`
          : `Next, go through the ${count(clusterable, 'image')} still unsorted.`,
      validate: 'Next, check the clusters that Baleen proposed.',
      grow: 'Next, grow each approved cluster with the images nearest to it.',
      predict: 'The earlier work predicts labels once every image is embedded.',
      name: 'Next, give the clusters their names.',
      results: 'Every cluster has a name.',
    }[next],
  );
</script>

<Panel {title}>
  <p>
    {#if sorted > 0}{number(sorted)} of {count(images, 'image')} sorted, in {count(clusters, 'cluster')}.{/if}
    {advice}
  </p>
  <div class="row">
    <NextButton />
    {#if next === 'cluster' && sorted > 0}<a href="#{session.path('name')}">or stop here and name them</a>
      <a href="#{session.path('predict')}">or predict the rest</a>{/if}
    {@render children?.()}
  </div>
</Panel>
