<script lang="ts">
  import Sliders from '@lucide/svelte/icons/sliders-horizontal';
  import Button from '../components/Button.svelte';
  import { getSession } from '../core/session.svelte.ts';
  import { appearanceOf } from './appearance.svelte.ts';
  import AppearanceDialog from './AppearanceDialog.svelte';

  const appearance = appearanceOf(getSession());
  const TITLE = 'Appearance of the images';

  $effect(() => () => (appearance.isAdjusting = false));
</script>

<Button look="icon" aria-label={TITLE} title={TITLE} onclick={() => (appearance.isAdjusting = true)}>
  <Sliders size={18} />
</Button>
{#if appearance.isAdjusting}<AppearanceDialog onclose={() => (appearance.isAdjusting = false)} />{/if}
