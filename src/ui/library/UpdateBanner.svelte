<script lang="ts">
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import { messages } from '../core/messages.svelte.ts';
  import { isMidway } from '../core/session.svelte.ts';
  import { offline, update } from './offline.svelte.ts';
</script>

{#if offline.updateWaiting}
  <Banner>
    <span class="grow">A new version of Baleen is ready. Your projects are kept.</span>
    <Button look="quiet" onclick={() => (offline.updateWaiting = false)}>Later</Button>
    <Button onclick={() => (isMidway() ? messages.note('Let the import finish first.') : update())}>
      Update and reload
    </Button>
  </Banner>
{/if}
