<script lang="ts">
  import Button from '../../components/Button.svelte';
  import Dialog from '../../components/Dialog.svelte';
  import { getSession } from '../../core/session.svelte.ts';
  import { startFrom, type EarlierWork } from './earlier-work.ts';
  import EarlierWorkChoice from './EarlierWorkChoice.svelte';

  const session = getSession<'sort'>();
  let isOpen = $state(false);
  let work = $state.raw<EarlierWork>();

  async function start() {
    isOpen = false;
    if (work) await startFrom(session, work);
    work = undefined;
  }
</script>

<Button onclick={() => (isOpen = true)}>Start from earlier work…</Button>

{#if isOpen}
  <Dialog title="Start from earlier work" onclose={() => (isOpen = false)}>
    <p>Baleen predicts its labels for the unsorted images here, and switches to its model. Every decision is kept.</p>
    <EarlierWorkChoice bind:value={work} except={session.id} />
    {#snippet actions()}<Button look="primary" disabled={!work} onclick={start}>Start from it</Button>{/snippet}
  </Dialog>
{/if}
