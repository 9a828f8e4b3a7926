<script lang="ts">
  import { getSession } from '../../core/session.svelte.ts';

  const session = getSession<'match'>();
</script>

{#if session.overview.settings.options.preset === 'flukes'}
  This project searches flukes only. Other views stay in the catalogue, and you assign them to individuals yourself.
{:else}
  Only like views are compared, and a crop with no view is compared with all.
{/if}
The edges of dorsal fins are not matched.
