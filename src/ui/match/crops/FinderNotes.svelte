<script lang="ts">
  import Banner from '../../components/Banner.svelte';
  import Button from '../../components/Button.svelte';
  import { getSession } from '../../core/session.svelte.ts';
  import { count } from '../../core/wording.ts';

  let { finding }: { finding: boolean } = $props();
  const session = getSession<'match'>();
  const { images, proposed, corrections, finderIsMissing, matchedWhole, settings } = $derived(session.overview);
</script>

{#if settings.options.mask === false && images > 0}
  <Banner>
    <span class="grow">Photos with no box are matched whole, water and all.</span>
    <Button look="quiet" onclick={() => session.run((commands) => commands.setFinding(true))}>Find the animals</Button>
  </Banner>
{:else if finderIsMissing}
  <Banner>
    <span class="grow">
      Finding the animals needs a download of 31 MB, once. Until then, photos with no box are matched whole.
    </span>
    <Button look="quiet" onclick={() => session.run((commands) => commands.setFinding(true))}>Try again</Button>
  </Banner>
{:else if matchedWhole > 0}
  <Banner>
    <span class="grow">
      Matched with water and all: {count(matchedWhole, 'photo')}. Finding the animals is more accurate, but needs
      matching again.
    </span>
    <Button look="quiet" onclick={() => session.run((commands) => commands.setFinding(true))}>Find the animals</Button>
  </Banner>
{:else if corrections > 0 && proposed > 0 && !finding}
  <Banner>
    <span class="grow">
      Baleen can learn from the {corrections === 1 ? 'box' : `${corrections} boxes`} that you drew, and redo its own.
    </span>
    <Button
      look="quiet"
      title="The photos then need matching again"
      onclick={() => session.run((commands) => commands.findAgain())}
    >
      Find again
    </Button>
  </Banner>
{/if}
