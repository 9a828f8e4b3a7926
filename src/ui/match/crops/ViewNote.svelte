<script lang="ts">
  import type { Preset } from '../../../matching/presets.ts';
  import { getSession } from '../../core/session.svelte.ts';

  let { preset }: { preset?: Preset } = $props();
  const session = getSession<'match'>();
</script>

{#if (preset ?? session.overview.settings.options.preset) === 'flukes'}
  A search for flukes leaves out sides and other views. Assign those to individuals yourself, or match “Any patterned
  animal”.
{:else}
  Only like views are compared, and a crop with no view is compared with all.
{/if}
The edges of dorsal fins are not matched.
