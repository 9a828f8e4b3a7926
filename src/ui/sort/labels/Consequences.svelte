<script lang="ts">
  import Banner from '../../components/Banner.svelte';
  import Button from '../../components/Button.svelte';
  import { getSession } from '../../core/session.svelte.ts';
  import { count } from '../../core/wording.ts';

  const session = getSession<'sort'>();
  const { leftOut, keptIds, time, redo } = $derived(session.overview);
  /** It tells of a decision that was just made, and not of one from before the project was opened. */
  let dismissed = $state(session.overview.time);
</script>

{#if time !== dismissed && !redo && (leftOut > 0 || keptIds)}
  <Banner urgency="caution">
    <p class="grow" role="status">
      {#if leftOut > 0}
        {count(leftOut, 'image')} that you removed from that label before stayed out of it, and {leftOut === 1
          ? 'is'
          : 'are'} unsorted now.
      {/if}
      {#if keptIds}
        {keptIds.label} keeps the ids of {keptIds.from}. If it is another taxon, change them in its details.
      {/if}
    </p>
    <Button look="quiet" onclick={() => (dismissed = time)}>Got it</Button>
  </Banner>
{/if}
