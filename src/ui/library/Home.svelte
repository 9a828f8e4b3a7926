<script lang="ts">
  import { push } from 'svelte-spa-router';
  import type { Kind } from '../../project/commands.ts';
  import type { ImportOptions } from '../../project/import/queue.ts';
  import type { ProjectCard } from '../../project/library/project-list.ts';
  import {
    clearUnfinished,
    createProject,
    deleteProject,
    listProjects,
    recover,
    restore,
  } from '../../workers/client.ts';
  import Button from '../components/Button.svelte';
  import DropTarget from '../components/DropTarget.svelte';
  import DropZone from '../components/DropZone.svelte';
  import { CLASSIFIER, PACK, partProjectFiles, type Drop } from '../import/files.ts';
  import { messages } from '../core/messages.svelte.ts';
  import { Query } from '../core/query.svelte.ts';
  import { forgetSession, sessionFor, type Session } from '../core/session.svelte.ts';
  import { backups } from './backups.svelte.ts';
  import Card from './Card.svelte';
  import DeleteDialog from './DeleteDialog.svelte';
  import HomeFooter from './HomeFooter.svelte';
  import { JOBS } from './project-kinds.ts';
  import OpenFileDialog from './OpenFileDialog.svelte';
  import PackDialog from './PackDialog.svelte';
  import StartDialog from '../import/StartDialog.svelte';
  import { startFrom, type EarlierWork } from '../sort/classifier/earlier-work.ts';

  /** A drop that waits for the person to say what to do with it. */
  let waiting = $state.raw<{ drop?: Drop; projectFiles: File[] }>();
  let pack = $state.raw<File>();
  let changes = $state(0);
  let toDelete = $state.raw<ProjectCard>();
  let reading = $state(false);
  let restoring = $state<number>();
  let starting = false;
  const projects = new Query(listProjects, () => [changes, backups.saves]);

  clearUnfinished().then((cleared) => {
    if (cleared === 0) return;
    messages.problem('A restore was cut short, so nothing was restored. Drop the backup again.');
    changes++;
  }, messages.problem);

  /** Asks the browser not to evict projects when the disk fills. */
  function askToKeep() {
    const { storage } = navigator as Partial<Navigator>;
    void storage?.persist();
  }

  async function start(name: string, kind: Kind, fill: (session: Session) => Promise<void>) {
    if (starting) return;
    starting = true;
    try {
      askToKeep();
      const session = sessionFor(await createProject(name, kind));
      await Promise.all([fill(session), session.go(kind === 'sort' ? 'images' : 'photos')]);
    } catch (error) {
      messages.problem(error);
    }
    starting = false;
  }

  async function onfiles(dropped: Drop) {
    if (reading || restoring !== undefined) return;
    reading = true;
    const { projects: projectFiles, rest } = await partProjectFiles(dropped).finally(() => (reading = false));
    if (projectFiles.length === 1 && !rest) await openFile(projectFiles[0]);
    else if (rest && CLASSIFIER.test(rest.name)) startWith({ ...rest, name: 'New project' }, 'sort', {});
    else waiting = { drop: rest, projectFiles };
  }

  /** A late report must not bring the bar back once the restore has ended. */
  function showProgress(share: number) {
    if (restoring !== undefined) restoring = share;
  }

  /** A backup takes the images that were dropped with it. */
  async function openFile(file: File, images?: Drop) {
    waiting = undefined;
    askToKeep();
    if (PACK.test(file.name)) {
      pack = file;
      return;
    }
    restoring = 0;
    const id = await restore(file, showProgress).catch(messages.problem);
    restoring = undefined;
    if (!id) return;
    await reopen(id);
    if (images) await sessionFor(id).add(images);
  }

  function reopen(id: string) {
    forgetSession(id);
    return push(`/project/${id}`);
  }

  async function openPack(file: File, person: string) {
    pack = undefined;
    const id = await createProject(file.name, 'match');
    const session = sessionFor(id) as Session<'match'>;
    await session.opened;
    const opened = await session.run((commands) => commands.openPack(file, person));
    if (opened) await session.go('review');
    else await remove({ id });
  }

  function startWith(drop: Drop, kind: Kind, options: ImportOptions, earlier?: EarlierWork) {
    waiting = undefined;
    void start(drop.name, kind, async (session) => {
      if (earlier) await startFrom(session as Session<'sort'>, earlier);
      await session.add(drop, options);
    });
  }

  async function remove({ id }: { id: string }) {
    toDelete = undefined;
    forgetSession(id);
    await deleteProject(id).catch(messages.problem);
    changes++;
  }
</script>

<svelte:head><title>Baleen</title></svelte:head>
<DropTarget label="Drop to start a project" {onfiles} />

<main>
  <header>
    <h1><img src="./icon.svg" alt="" width="44" height="44" />Baleen</h1>
    <p class="muted">
      Label a folder of images in your browser, with no install, account or upload.
      <a href="./manual/index.html" target="_blank">Read the manual</a>
    </p>
  </header>
  <DropZone {onfiles} />
  {#if reading}
    <p class="muted" role="status">Looking through the files…</p>
  {:else if restoring !== undefined}
    <label class="row">Restoring… <progress class="grow" value={restoring}></progress></label>
  {/if}
  {#if projects.value?.length}
    <section class="stack">
      <h2>Your projects</h2>
      <ul>
        {#each projects.value as card (card.id)}<Card
            {card}
            ondelete={() => (toDelete = card)}
            onrecover={() => recover(card.id).then(() => reopen(card.id), messages.problem)}
          />{/each}
      </ul>
    </section>
  {/if}
  <!-- These wait for the projects above them, so that no button moves under the pointer. -->
  {#if projects.answered}
    <div class="jobs">
      {#each JOBS as { kind, title, about, sample } (kind)}
        <section class="stack">
          <h2>{title}</h2>
          <p class="muted">{about}</p>
          <div>
            <Button onclick={() => start(`Sample: ${sample}`, kind, (session) => session.addSample())}>
              Try a sample: {sample}
            </Button>
          </div>
        </section>
      {/each}
    </div>
    <HomeFooter version={projects.value} />
  {/if}
</main>

{#if waiting?.projectFiles.length}
  {const drop = $derived(waiting.drop)}
  <OpenFileDialog
    files={waiting.projectFiles}
    hasOthers={!!drop}
    onopen={(file) => openFile(file, drop)}
    onleaveout={() => (waiting = { drop, projectFiles: [] })}
    onclose={() => (waiting = undefined)}
  />
{:else if waiting?.drop}
  {const drop = $derived(waiting.drop)}
  <StartDialog {drop} onstart={(...choices) => startWith(drop, ...choices)} onclose={() => (waiting = undefined)} />
{/if}

{#if pack}
  {const file = $derived(pack)}
  <PackDialog onstart={(person) => openPack(file, person).catch(messages.problem)} onclose={() => (pack = undefined)} />
{/if}

{#if toDelete}
  {const card = $derived(toDelete)}
  <DeleteDialog {card} ondelete={() => remove(card)} onclose={() => (toDelete = undefined)} />
{/if}

<style>
  main {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 22px;
    width: min(100%, 860px);
    margin-inline: auto;
    padding: clamp(24px, 8vh, 80px) var(--gutter) 24px;
  }
  h1 {
    display: flex;
    align-items: center;
    gap: 14px;
    margin-bottom: 12px;
    font-size: 2rem;
    letter-spacing: -0.02em;
  }
  header a {
    white-space: nowrap;
  }
  header p {
    font-size: 1.1rem;
  }
  .jobs {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(100%, 300px), 1fr));
    gap: 22px 32px;
  }
  .jobs section {
    gap: 8px;
  }
  ul {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(100%, 340px), 1fr));
    gap: 12px;
    margin: 0;
    padding: 0;
  }
</style>
