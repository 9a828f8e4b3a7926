<script lang="ts">
  import Button from '../components/Button.svelte';
  import Dialog from '../components/Dialog.svelte';
  import { messages } from '../core/messages.svelte.ts';
  import { Query } from '../core/query.svelte.ts';
  import { getSession } from '../core/session.svelte.ts';
  import { lastBackup } from '../core/wording.ts';
  import BackupButtons from './BackupButtons.svelte';
  import { backups, canChooseFolder } from './backups.svelte.ts';
  import StorageNote from './StorageNote.svelte';

  let { onclose }: { onclose: () => void } = $props();
  const session = getSession();
  const { settings } = $derived(session.overview);
  const status = new Query(session.commands.backupStatus, () => backups.saves);
  let isAsking = $state(false);

  async function reset() {
    const done = await session.run((commands) => commands.resetLesson());
    if (!done) return;
    messages.note(
      done.result
        ? 'The lesson is back at its start. Undo brings your work back.'
        : 'The lesson is already at its start.',
    );
    onclose();
    await session.go(session.overview.next);
  }
</script>

<Dialog title="Back up" {onclose}>
  <p><strong>{lastBackup(status.value?.latest)}.</strong> <StorageNote /></p>
  <p class="muted">To restore a backup, drop it on Baleen’s first screen. It never replaces a project.</p>
  <BackupButtons id={session.id} name={settings.name} lesson />
  {#if canChooseFolder}
    <div class="offers">
      <Button onclick={() => backups.chooseFolder()}>
        {backups.folder ? 'Change the folder' : 'Choose a backup folder'}
      </Button>
      <p>
        {#if backups.folder}Decisions are backed up to “{backups.folder.name}” as you work.
        {:else}Baleen then keeps dated backups of the decisions there by itself.{/if}
      </p>
    </div>
  {/if}
  {#if settings.lesson !== undefined}
    <div class="offers">
      <Button look="danger" onclick={() => (isAsking = true)}>Reset the lesson</Button>
      <p>Undoes every decision made since it was opened.</p>
    </div>
  {/if}
</Dialog>

{#if isAsking}
  <Dialog title="Reset the lesson?" onclose={() => (isAsking = false)}>
    <p>Every decision made since the lesson was opened is taken back. One Undo brings them all back.</p>
    {#snippet actions()}
      <Button onclick={() => (isAsking = false)}>Keep my work</Button>
      <Button look="danger" onclick={reset}>Reset</Button>
    {/snippet}
  </Dialog>
{/if}
