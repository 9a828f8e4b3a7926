<script lang="ts">
  import { untrack } from 'svelte';
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import { messages } from '../core/messages.svelte.ts';
  import { Query } from '../core/query.svelte.ts';
  import type { Session } from '../core/session.svelte.ts';
  import { backups, canChooseFolder, downloadBackup } from './backups.svelte.ts';

  let { session: given }: { session: Session } = $props();
  const session = untrack(() => given);

  const MINUTE = 60_000;
  const AUTOMATIC_EVERY = 2 * MINUTE;
  const REMINDER_AFTER = 60 * MINUTE;

  let now = $state(Date.now());
  let quietUntil = $state(0);
  let lastAttempt = 0;
  const status = new Query(
    // The project may have gone to another tab since.
    () => session.commands.backupStatus().catch(() => undefined),
    () => [session.time, session.overview.settings.revised, backups.saves],
  );
  const { settings } = $derived(session.overview);
  /** A volunteer's work is kept by sending it back. */
  const isVolunteer = $derived(settings.kind === 'match' && !!settings.pack);
  const unsavedSince = $derived(isVolunteer ? undefined : status.value?.unsavedSince);
  const isAutomatic = $derived(!!backups.folder && backups.isAllowed);

  const request = $derived.by(() => {
    if (!unsavedSince || !backups.isLoaded || now < quietUntil) return;
    if (isAutomatic) return backups.problem ? 'repair' : undefined;
    if (backups.folder) return 'allow';
    if (canChooseFolder && !backups.hasDeclined) return 'choose';
    return now - unsavedSince >= REMINDER_AFTER ? 'download' : undefined;
  });

  function saveIfUnsaved() {
    if (!isAutomatic || !unsavedSince || session.status !== 'open') return;
    lastAttempt = Date.now();
    void backups.saveToFolder({ id: session.id, name: settings.name });
  }

  void backups.load();
  $effect(() => {
    const clock = setInterval(() => (now = Date.now()), MINUTE);
    return () => {
      clearInterval(clock);
      saveIfUnsaved();
    };
  });
  $effect(() => {
    if (!isAutomatic || !unsavedSince) return;
    // Reading these makes the effect run again: each minute, to retry after a failure, and when the folder changes.
    void [backups.folder, now];
    const timer = setTimeout(saveIfUnsaved, Math.max(0, lastAttempt + AUTOMATIC_EVERY - Date.now()));
    return () => clearTimeout(timer);
  });

  function chooseFolder() {
    lastAttempt = 0;
    return backups.chooseFolder();
  }

  const later = () => (quietUntil = Date.now() + REMINDER_AFTER);
  const download = () => downloadBackup(session.id, settings.name, 'decisions').catch(messages.problem);

  function onvisibilitychange() {
    if (document.hidden) saveIfUnsaved();
  }
</script>

<svelte:document {onvisibilitychange} />

{#if request}
  <aside aria-label="Backups">
    <Banner problem={request === 'repair'} urgency={request === 'choose' ? 'offer' : 'caution'}>
      {#if request === 'choose'}
        <span class="grow">A browser can lose your work.</span>
        <Button look="quiet" onclick={chooseFolder}>Keep backups in a folder</Button>
        <Button look="quiet" onclick={() => backups.decline()}>Not now</Button>
      {:else}
        {#if request === 'allow'}
          <span class="grow">Backups to “{backups.folder?.name}” need your permission again.</span>
          <Button look="quiet" onclick={() => backups.allow().catch(messages.problem)}>Allow</Button>
        {:else if request === 'repair'}
          <span class="grow">The backup to “{backups.folder?.name}” failed. {backups.problem}</span>
          <Button look="quiet" onclick={chooseFolder}>Change the folder</Button>
        {:else}
          <span class="grow">Over an hour of your work has no backup.</span>
          <Button look="quiet" onclick={download}>Download one now</Button>
        {/if}
        <Button look="quiet" onclick={later}>Later</Button>
      {/if}
    </Banner>
  </aside>
{/if}
