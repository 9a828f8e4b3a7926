<script lang="ts">
  import Button from '../components/Button.svelte';
  import { getSession } from '../core/session.svelte.ts';
  import { appearanceOf } from './appearance.svelte.ts';

  const appearance = appearanceOf(getSession());
  const { trueSize } = $derived(appearance.choices);
</script>

<Button
  look="quiet"
  keys={['T']}
  title="Draw every image at the same scale"
  aria-pressed={trueSize}
  onclick={() => appearance.choose({ trueSize: !trueSize })}
>
  True size
</Button>
