<script lang="ts">
  import Button from '../components/Button.svelte';
  import Dialog from '../components/Dialog.svelte';
  import { messages } from '../messages.svelte.ts';
  import { Query } from '../query.svelte.ts';
  import { getSession } from '../session.svelte.ts';
  import { lastBackup } from '../wording.ts';
  import BackupButtons from './BackupButtons.svelte';
  import StorageNote from './StorageNote.svelte';

  let { onclose }: { onclose: () => void } = $props();
  const session = getSession();
  const { settings } = $derived(session.overview);
  let saves = $state(0);
  const latest = new Query(session.commands.latestBackup, () => saves);

  async function reset() {
    if (!(await session.run((commands) => commands.resetLesson()))) return;
    messages.note('The lesson is back at its start.');
    onclose();
    await session.go(session.overview.next);
  }
</script>

<Dialog title="Back up" {onclose}>
  <p><strong>{lastBackup(latest.value)}.</strong> <StorageNote /></p>
  <p class="muted">To restore a backup, drop it on Baleen’s first screen. It never replaces a project.</p>
  <BackupButtons id={session.id} name={settings.name} lesson onsaved={() => saves++} />
  {#if settings.lesson !== undefined}
    <div class="offers">
      <Button look="danger" onclick={reset}>Reset the lesson</Button>
      <p>Undoes every decision made since it was opened.</p>
    </div>
  {/if}
</Dialog>
