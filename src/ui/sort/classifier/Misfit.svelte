<script lang="ts">
  import Banner from '../../components/Banner.svelte';
  import Button from '../../components/Button.svelte';
  import { getSession } from '../../core/session.svelte.ts';

  const session = getSession<'sort'>();
  const { prediction } = $derived(session.overview);
  let dismissed = $state<number>();
</script>

{#if prediction && !prediction.fits && prediction.at !== dismissed}
  <Banner urgency="caution">
    <p class="grow" role="status">
      The classifier does not fit this collection: most images are like nothing that it knows. Cluster them instead.
    </p>
    <Button look="quiet" onclick={() => session.run((commands) => commands.withdrawPredictions())}>
      Withdraw the predictions
    </Button>
    <Button look="quiet" onclick={() => (dismissed = prediction.at)}>Got it</Button>
  </Banner>
{/if}
