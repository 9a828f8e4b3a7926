<script lang="ts">
  import Button from '../components/Button.svelte';
  import Dialog from '../components/Dialog.svelte';
  import type { Confirmation } from '../session.svelte.ts';
  import Findings from './Findings.svelte';

  let { name, found, answer }: Confirmation = $props();
  let encoding = $state<string>();
</script>

<Dialog title="Add “{name}”?" onclose={() => answer()}>
  <Findings {found} bind:encoding />
  {#snippet actions()}
    <Button onclick={() => answer()}>Cancel</Button>
    <Button look="primary" keys={['I']} onclick={() => answer({ encoding })}>Import</Button>
  {/snippet}
</Dialog>
