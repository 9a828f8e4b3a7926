<script lang="ts">
  import { messages } from '../core/messages.svelte.ts';
  import { checkLargeModel, offline, storeLargeModel } from './offline.svelte.ts';
  import StorageNote from './StorageNote.svelte';

  let { version }: { version: unknown } = $props();

  $effect(() => {
    if (offline.ready) void checkLargeModel();
  });
</script>

<footer class="muted">
  <p><StorageNote {version} /></p>
  <p>
    {#if offline.ready}
      Ready to work offline{offline.largeModel === 'stored' ? ', with the large model' : ''}.
      {#if offline.largeModel === 'fetching'}
        Fetching the large model…
      {:else if offline.largeModel === 'absent'}
        Finding animals in photos needs the large model:
        <button class="plain" onclick={() => storeLargeModel().catch(messages.problem)}>store it now (120 MB)</button>.
      {/if}
    {:else if !isSecureContext}
      This address works only while its server runs.
    {/if}
    <a href="#/device">Test this device</a> · <a href="./notices.txt" target="_blank">Licences</a>
  </p>
</footer>

<style>
  footer {
    font-size: 0.85rem;
    line-height: 1.7;
    text-align: center;
  }
  button {
    color: var(--accent);
    text-decoration: underline;
  }
</style>
