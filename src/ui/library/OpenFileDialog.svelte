<script lang="ts">
  import Button from '../components/Button.svelte';
  import Dialog from '../components/Dialog.svelte';
  import { PACK } from '../import/files.ts';

  interface Props {
    /** The backups, lessons and packs of one drop, latest first. */
    files: File[];
    /** The drop holds other files too. */
    hasOthers: boolean;
    onopen: (file: File) => void;
    onleaveout: () => void;
    onclose: () => void;
  }

  let { files, hasOthers, onopen, onleaveout, onclose }: Props = $props();
  let place = $state(0);
  const file = $derived(files[place]);
  const action = $derived.by(() => {
    if (PACK.test(file.name)) return 'Open the pack';
    return hasOthers ? 'Restore it and add the files' : 'Restore it';
  });
</script>

<Dialog title={files.length > 1 ? 'Which file shall Baleen open?' : `Open “${file.name}”?`} {onclose}>
  {#if files.length > 1}
    <label class="field">
      Each is a project of its own. The latest is first.
      <select bind:value={place}>
        {#each files as { name }, value (value)}<option {value}>{name}</option>{/each}
      </select>
    </label>
  {:else}
    <p>It is a project of its own, and was dropped together with other files.</p>
  {/if}
  {#snippet actions()}
    {#if hasOthers}<Button onclick={onleaveout}>Start anew without it</Button>{/if}
    <Button look="primary" onclick={() => onopen(file)}>{action}</Button>
  {/snippet}
</Dialog>
