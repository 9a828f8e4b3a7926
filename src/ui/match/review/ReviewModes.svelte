<script lang="ts">
  import Button from '../../components/Button.svelte';
  import { getSession } from '../../core/session.svelte.ts';
  import { number } from '../../core/wording.ts';

  let { mode }: { mode?: 'grid' | 'bursts' } = $props();
  const session = getSession<'match'>();
  const { bursts } = $derived(session.overview);
</script>

{#if mode}<Button look="quiet" keys={['O']} onclick={() => session.go('review')}>One by one</Button>{/if}
{#if mode !== 'grid'}<Button look="quiet" keys={['G']} onclick={() => session.go('review', 'grid')}>
    Surest in a grid
  </Button>{/if}
{#if mode !== 'bursts' && bursts > 0}
  <Button look="quiet" keys={['K']} onclick={() => session.go('review', 'bursts')}>
    Copies and bursts ({number(bursts)})
  </Button>
{/if}
