<script lang="ts">
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import { offline, update } from './offline.svelte.ts';
</script>

{#if offline.updateWaiting}
  <Banner>
    <span class="grow">A new version of Baleen is ready. Your projects are kept.</span>
    <Button look="quiet" onclick={() => (offline.updateWaiting = false)}>Later</Button>
    <Button onclick={() => update()}>Update and reload</Button>
  </Banner>
{/if}
