<script lang="ts">
  import Button from '../components/Button.svelte';
  import { getSession } from '../core/session.svelte.ts';

  const session = getSession();
</script>

<Button
  look="quiet"
  keys={['T']}
  title="Draw every image at the same scale"
  aria-pressed={session.trueSize}
  onclick={() => (session.trueSize = !session.trueSize)}
>
  True size
</Button>
