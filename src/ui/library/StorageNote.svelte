<script lang="ts">
  import { Query } from '../core/query.svelte.ts';
  import { number } from '../core/wording.ts';

  /** `version` changes when what is stored has. */
  let { version }: { version?: unknown } = $props();
  const { storage } = navigator as Partial<Navigator>;
  const facts = new Query(
    async () => storage && { usage: (await storage.estimate()).usage ?? 0, kept: await storage.persisted() },
    () => version,
  );
</script>

{#if facts.value}
  {const { usage, kept } = $derived(facts.value)}
  Baleen uses {usage < 1e9 ? `${number(usage / 1e6)} MB` : `${(usage / 1e9).toFixed(1)} GB`} in this browser, which
  {kept ? 'keeps it unless you clear its site data.' : 'may clear it when the disk is full, so keep a backup.'}
{:else}
  Projects are stored in this browser, so clearing its site data deletes them.
{/if}
