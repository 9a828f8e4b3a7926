<script lang="ts">
  import { untrack } from 'svelte';
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';

  let { step }: { step: string } = $props();

  /** Steps that open on a panel of their own words need none. */
  const SENTENCES: Record<string, string> = {
    images: 'Baleen first describes every image in numbers, so that it can tell which ones look alike.',
    validate: 'Each cluster is a few look-alikes: approve it if they are one kind, and dissolve it if they are mixed.',
    grow: 'Growing offers pages of images like those of an approved cluster, so one key can sort a whole page.',
    name: 'Here clusters get their names, and can be merged or arranged in a tree.',
    photos: 'Only what is inside each box is matched, so check that the boxes sit on the animals.',
    review: 'Baleen only suggests pairs: two photos become one animal when you say so.',
    catalogue: 'Every animal that you have identified, by its best photo. Open one for its page.',
  };

  const key = `baleen/introduced/${untrack(() => step)}`;
  let shown = $state(!localStorage.getItem(key));
  /** It may have waited behind more urgent banners all along, and then comes again next time. */
  let wasOnScreen = false;
  $effect(() => () => {
    if (wasOnScreen) localStorage.setItem(key, 'yes');
  });

  function dismiss() {
    localStorage.setItem(key, 'yes');
    shown = false;
  }
</script>

{#if shown && step in SENTENCES}
  <Banner urgency="hint" onshown={() => (wasOnScreen = true)}>
    <span class="grow introduction">{SENTENCES[step]}</span><Button look="quiet" onclick={dismiss}>Got it</Button>
  </Banner>
{/if}
