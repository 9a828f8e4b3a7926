<script lang="ts">
  import { VList } from 'virtua/svelte';
  import type { TableReport } from '../../project/match/tables.ts';
  import FileButton from '../components/FileButton.svelte';
  import Dialog from '../components/Dialog.svelte';
  import { messages } from '../messages.svelte.ts';
  import { getSession } from '../session.svelte.ts';
  import { count } from '../wording.ts';

  const session = getSession<'match'>();
  const { importBoxes, importTruth, importCatalogue } = session.commands;
  const TABLES = {
    boxes: ['Import boxes…', 'image, x0, y0, x1, y1, rotate', 'Cropped', importBoxes],
    truth: ['Score against known animals…', 'image, individual', 'Read the animal in', importTruth],
    catalogue: [
      'Import a catalogue table…',
      'image and individual, and any of date, place and photographer',
      'Catalogued',
      importCatalogue,
    ],
  } as const;

  let { table, onimport }: { table: keyof typeof TABLES; onimport?: () => void } = $props();
  const [label, columns, outcome, command] = $derived(TABLES[table]);
  let report = $state.raw<TableReport>();

  async function onfile(file: File) {
    const done = await session.run(() => command({ path: file.name, blob: file }));
    if (!done) return;
    onimport?.();
    if (done.result.problems.length > 0) report = done.result;
    else messages.note(`${outcome} ${count(done.result.photos, 'photo')}`);
  }
</script>

<FileButton name={table} title="A table with the columns {columns}" accept=".csv,.tsv,.txt,.gz,.xlsx" {onfile}>
  {label}
</FileButton>

{#if report}
  <Dialog title="{outcome} {count(report.photos, 'photo')}" size="large" onclose={() => (report = undefined)}>
    <p>{count(report.problems.length, 'row')} could not be used:</p>
    <VList data={report.problems} tabindex={0}>
      {#snippet children(problem)}<p class="muted">{problem}</p>{/snippet}
    </VList>
  </Dialog>
{/if}
