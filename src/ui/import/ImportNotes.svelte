<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { sum } from 'd3-array';
  import { onDestroy } from 'svelte';
  import type { Commands } from '../../project/commands.ts';
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import { Query } from '../core/query.svelte.ts';
  import { getSession } from '../core/session.svelte.ts';
  import { count, number } from '../core/wording.ts';
  import { queryFileProposals } from './file-proposals.svelte.ts';
  import { addCounts, describeCounts, totalOf } from './outcomes.ts';
  import ReportDialog from './ReportDialog.svelte';
  import TakeProposals from './TakeProposals.svelte';

  let { importing }: { importing: boolean } = $props();
  const session = getSession();
  session.reportsOnScreen++;
  onDestroy(() => session.reportsOnScreen--);
  let listing = $state(false);
  let dismissals = $state(0);
  const importsEnded = $derived(session.overview.importsEnded);
  const report = new Query(session.commands.importReport, () => [
    importing,
    dismissals,
    importsEnded,
    session.gathered === undefined,
  ]);
  const { skipped, interrupted, alreadyThere, unmatched, suspects, awaited } = $derived(
    report.value ?? { skipped: [], interrupted: [], alreadyThere: 0, unmatched: [], suspects: [], awaited: 0 },
  );

  const counted = $derived(report.value?.files.filter(({ counts }) => counts) ?? []);
  const tables = $derived(counted.filter(({ isDismissed }) => !isDismissed));
  const countedKeys = $derived(new Set(counted.map(({ source, path }) => `${source}\n${path}`)));
  const shown = $derived(report.value?.files.filter(({ isDismissed }) => !isDismissed) ?? []);
  /** What is said of a whole folder or zip. */
  const sourceNotes = $derived(shown.filter(({ path }) => !path));
  const proposals = queryFileProposals();
  const proposing = $derived(
    (proposals.value ?? []).filter(
      (file) => file.isLatest && shown.some(({ source, path }) => source === file.source && path === file.path),
    ),
  );

  function describeTables(): string | false {
    if (tables.length === 0) return false;
    const counts = addCounts(tables);
    const subject = tables.length === 1 ? `“${tables[0].path}” has` : `${number(tables.length)} tables have`;
    const notes = tables.flatMap(({ path, note }) => (note && tables.length > 1 ? `“${path}”: ${note}` : (note ?? [])));
    return [`${subject} ${count(totalOf(counts), 'row')}: ${describeCounts(counts)}.`, ...notes.slice(0, 1)].join(' ');
  }

  /** The counts of a table's rows already say this of it. */
  function describeSkipped(): string | false {
    const files = skipped.filter(({ source, path }) => !countedKeys.has(`${source}\n${path}`)).length;
    return files > 0 && `Skipped ${count(files, 'duplicate or unusable file')}, in whole or in part.`;
  }

  function describeUnmatched(): string | false {
    const files = unmatched.filter(({ key }) => !countedKeys.has(key.join('\n')));
    if (files.length === 0) return false;
    const subject = files.length === 1 ? `“${files[0].key[1]}” names` : `${number(files.length)} files name`;
    const objects = sum(files, (file) => file.objects);
    return `${subject} ${count(objects, 'object')} with no image here. Drop the images, and they will be matched up.`;
  }

  const sentences = $derived(
    [
      !importing && describeTables(),
      describeSkipped(),
      !importing && sourceNotes.at(0)?.note,
      !importing && sourceNotes.length > 1 && `So it is with ${count(sourceNotes.length - 1, 'more source')}.`,
      !importing &&
        alreadyThere > 0 &&
        sourceNotes.length === 0 &&
        `The project already had ${count(alreadyThere, 'file')} of the last import.`,
      !importing && describeUnmatched(),
    ].filter(Boolean),
  );

  async function settle(work: (commands: Commands) => Promise<void>) {
    await session.run(work);
    dismissals++;
  }

  function closeReport() {
    listing = false;
    dismissals++;
  }
</script>

<div data-import-report aria-busy={report.loading}>
  {#if awaited > 0}
    {const noun = $derived(session.overview.settings.kind === 'sort' ? 'image' : 'photo')}
    <Banner>
      <span class="grow">
        This project’s decisions are waiting for {count(awaited, noun)}. Drop the original {noun}s, and the decisions
        apply to them again.
      </span>
    </Banner>
  {/if}

  {#each suspects as file (file.source + file.path)}
    <Banner problem>
      <span class="grow">
        Reading “{file.path}” was cut short. It may be too much for this browser, so it was not read again.
      </span>
      <Button look="quiet" onclick={() => settle((commands) => commands.retrySuspect(file))}>Try again</Button>
      <Button look="quiet" onclick={() => settle((commands) => commands.leaveOutSuspect(file))}>Leave it out</Button>
    </Banner>
  {/each}

  {#each interrupted as { id, source, done, total } (id)}
    {const progress = $derived(total > 0 ? ` after ${number(done)} of ${count(total, 'file')}` : '')}
    <Banner problem>
      <span class="grow">
        Importing {source ? `“${source}”` : 'files'} stopped{progress}. A reload ends the browser’s access to them, so
        drop them again: the import carries on where it was.
      </span>
      <Button look="quiet" onclick={() => settle((commands) => commands.forgetImport(id))}>Leave the rest</Button>
    </Banner>
  {/each}

  {#if sentences.length > 0}
    <Banner urgency={[...tables, ...sourceNotes].some(({ note }) => note) ? 'caution' : undefined}>
      <div class="row grow said">
        <span>{sentences.join(' ')}</span>
        {#if proposing.length > 0 && !importing}<TakeProposals files={proposing} ontaken={closeReport} />{/if}
        {#if skipped.length + unmatched.length + tables.length + sourceNotes.length > 0}
          <Button look="quiet" onclick={() => (listing = true)}>See the report</Button>
        {/if}
      </div>
      {#if tables.length + sourceNotes.length > 0 && !importing}
        <Button look="icon" aria-label="Dismiss" onclick={() => settle((commands) => commands.dismissReports())}>
          <X size={16} />
        </Button>
      {/if}
    </Banner>
  {/if}
</div>

{#if listing && report.value}<ReportDialog report={report.value} onclose={closeReport} />{/if}

<style>
  .said {
    gap: 2px 10px;
  }
  /* Where there is too little room beside the text, the buttons go under it. */
  .said span {
    flex: 1 1 20em;
  }
</style>
