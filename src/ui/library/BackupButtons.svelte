<script lang="ts">
  import type { Manifest } from '../../formats/backup.ts';
  import Button from '../components/Button.svelte';
  import { messages } from '../core/messages.svelte.ts';
  import { downloadBackup } from './backups.svelte.ts';

  let {
    id,
    name,
    lesson = false,
    onsaved,
  }: { id: string; name: string; lesson?: boolean; onsaved?: () => void } = $props();
  let share = $state<number>();

  /** A late report must not bring the bar back once the file is written. */
  function showProgress(done: number) {
    if (share !== undefined) share = done;
  }

  async function save(holds: Manifest['holds']) {
    share = 0;
    try {
      await downloadBackup(id, name, holds, showProgress);
      onsaved?.();
    } catch (error) {
      messages.problem(error);
    }
    share = undefined;
  }
</script>

<div class="offers">
  <Button disabled={share !== undefined} onclick={() => save('whole')}>Back up everything</Button>
  <p>Images and all. It opens on any machine.</p>
  <Button disabled={share !== undefined} onclick={() => save('decisions')}>Decisions only</Button>
  <p>A small file. Restoring it needs the images again.</p>
  {#if lesson}
    <Button disabled={share !== undefined} onclick={() => save('lesson')}>Save as a lesson</Button>
    <p>Opens with nothing to compute, and can be reset to this point.</p>
  {/if}
</div>
{#if share !== undefined}<progress aria-label="Writing the file" value={share} style:width="100%"></progress>{/if}
