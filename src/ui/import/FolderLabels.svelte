<script lang="ts">
  import { sum } from 'd3-array';
  import { SvelteSet } from 'svelte/reactivity';
  import { VList } from 'virtua/svelte';
  import type { TableReport } from '../../project/match/exchange/tables/report.ts';
  import Button from '../components/Button.svelte';
  import Dialog from '../components/Dialog.svelte';
  import { toggleMember } from '../components/sets.ts';
  import PathText from '../components/PathText.svelte';
  import { messages } from '../core/messages.svelte.ts';
  import { Query } from '../core/query.svelte.ts';
  import { getSession } from '../core/session.svelte.ts';
  import { count, number } from '../core/wording.ts';
  import TableReportDialog from './TableReportDialog.svelte';

  let { kind }: { kind: 'sort' | 'match' } = $props();
  const session = getSession();
  const WORDS = {
    sort: {
      title: 'Use folder names as labels',
      about:
        'The unsorted images of each ticked folder join a cluster with its name. Until you do this, folders have no effect on sorting.',
      verb: 'Label',
      done: 'Labelled',
      noun: 'image',
    },
    match: {
      title: 'Use folders as known individuals',
      about: 'Each ticked folder holds one animal, and its name is that animal’s id. Untick the folders of new photos.',
      verb: 'Catalogue',
      done: 'Catalogued',
      noun: 'photo',
    },
  };
  const { title, about, verb, done, noun } = $derived(WORDS[kind]);
  let report = $state.raw<TableReport>();
  let open = $state(false);
  const leftOut = new SvelteSet<string>();
  const listed = new Query(session.commands.listFolders, () => session.time);
  const folders = $derived(listed.value ?? []);
  const chosen = $derived(folders.filter(({ name }) => !leftOut.has(name)));
  const total = $derived(sum(chosen, (folder) => folder.images));
  const images = $derived(count(total, noun));

  function toggleAll() {
    if (leftOut.size > 0) leftOut.clear();
    else for (const { name } of folders) leftOut.add(name);
  }

  async function adopt() {
    const note = `${done} ${images} by folder`;
    open = false;
    const names = chosen.map(({ name }) => name);
    const adopted = await session.run<TableReport | void>((commands) => commands.adoptFolders(names));
    if (adopted?.result && (adopted.result.problems.length > 0 || adopted.result.notes)) report = adopted.result;
    else if (adopted) messages.note(note);
  }
</script>

{#if folders.length > 0}<Button onclick={() => (open = true)}>{title}…</Button>{/if}

{#if open}
  <Dialog {title} size="large" onclose={() => (open = false)}>
    <p class="muted">{about}</p>
    <VList data={folders}>
      {#snippet children({ name, images })}
        <label class="row">
          <input type="checkbox" checked={!leftOut.has(name)} onchange={() => toggleMember(leftOut, name)} />
          <span class="grow"><PathText path={name} /></span>
          <span class="muted">{number(images)}</span>
        </label>
      {/snippet}
    </VList>
    {#snippet actions()}
      <Button look="quiet" onclick={toggleAll}>{leftOut.size > 0 ? 'Tick all' : 'Tick none'}</Button>
      <Button look="primary" disabled={chosen.length === 0} onclick={adopt}>{verb} {images}</Button>
    {/snippet}
  </Dialog>
{/if}

{#if report}<TableReportDialog {report} outcome={done} noun="photo" onclose={() => (report = undefined)} />{/if}

<style>
  label {
    padding: 7px 12px 7px 0;
    border-top: 1px solid var(--line);
  }
</style>
