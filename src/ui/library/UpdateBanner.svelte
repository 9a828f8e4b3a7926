<script lang="ts">
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import { messages } from '../core/messages.svelte.ts';
  import { isMidway } from '../core/session.svelte.ts';
  import { reloadFor } from './handover.ts';
  import { offline } from './offline.svelte.ts';

  function updateIfIdle() {
    if (isMidway()) messages.note('Let the import finish first.');
    else reloadFor('handover');
  }
</script>

{#if offline.updateWaiting}
  <Banner urgency="offer">
    <span class="grow">A new version of Baleen is ready. Your projects are kept.</span>
    <Button look="quiet" onclick={() => (offline.updateWaiting = false)}>Later</Button>
    <Button onclick={updateIfIdle}>Update and reload</Button>
  </Banner>
{/if}
