<script lang="ts">
  import Button from '../../components/Button.svelte';
  import Dialog from '../../components/Dialog.svelte';
  import Download from '../../components/Download.svelte';
  import { getSession } from '../../core/session.svelte.ts';
  import { count } from '../../core/wording.ts';

  /** `keys` are the individuals to print, in order. By default it is all of them. */
  let { keys }: { keys?: string[] } = $props();
  const { commands } = getSession<'match'>();
  let isOpen = $state(false);
  let gps = $state(false);
  let notes = $state(false);

  function open() {
    gps = false;
    notes = false;
    isOpen = true;
  }

  /** The dialog closes at once, so that the job's progress can be seen. */
  function make() {
    isOpen = false;
    return commands.exportHtmlCatalogue({ keys, gps, notes });
  }
</script>

<Button disabled={keys?.length === 0} onclick={open}>Printable catalogue…</Button>

{#if isOpen}
  <Dialog title="A catalogue to print or share" onclose={() => (isOpen = false)}>
    <p>
      One HTML file of {keys ? `the ${count(keys.length, 'individual')} shown` : 'every individual'}, with best photos
      and their credits, details, and the date and place of each encounter. It opens in any browser, offline too.
    </p>
    <label><input type="checkbox" bind:checked={notes} /> Include notes and your own columns</label>
    <label><input type="checkbox" bind:checked={gps} /> Include GPS positions</label>
    {#snippet actions()}<Download main name="catalogue.html" {make}>Download</Download>{/snippet}
  </Dialog>
{/if}
