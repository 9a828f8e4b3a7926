<script lang="ts">
  import type { TableFile } from '../../../formats/table-rows.ts';
  import type { ImportOptions } from '../../../project/import/queue.ts';
  import type { Undecoded } from '../../../project/import/undecoded.ts';
  import type { TableReport } from '../../../project/match/exchange/tables/report.ts';
  import Button from '../../components/Button.svelte';
  import FileButton from '../../components/FileButton.svelte';
  import Dialog from '../../components/Dialog.svelte';
  import { messages } from '../../core/messages.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import EncodingChoices from '../../import/EncodingChoices.svelte';
  import TableReportDialog from '../../import/TableReportDialog.svelte';
  import { count } from '../../core/wording.ts';

  const session = getSession<'match'>();
  const { importBoxes, importTruth, importCatalogue } = session.commands;
  const TABLES = {
    boxes: {
      label: 'Import boxes…',
      columns: 'image, x0, y0, x1, y1, rotate',
      outcome: 'Cropped',
      command: importBoxes,
    },
    truth: {
      label: 'Score against known animals…',
      columns: 'image, individual',
      outcome: 'Read the animal in',
      command: importTruth,
    },
    catalogue: {
      label: 'Import a catalogue table…',
      columns: 'image and individual, and any of date, place and photographer',
      outcome: 'Catalogued',
      command: importCatalogue,
    },
  };

  let { table, onimport }: { table: keyof typeof TABLES; onimport?: () => void } = $props();
  const { label, columns, outcome, command } = $derived(TABLES[table]);
  let report = $state.raw<TableReport>();
  let asking = $state.raw<{ table: TableFile; undecoded: Undecoded }>();
  let encodings = $state.raw<ImportOptions>({});

  async function onfile(file: File) {
    const table = { path: file.name, blob: file };
    const undecoded = await session.commands.undecodedTable('', table).catch(messages.problem);
    encodings = {};
    if (undecoded) asking = { table, undecoded };
    else await take(table);
  }

  async function take(table: TableFile) {
    asking = undefined;
    const done = await session.run(() => command(table));
    if (!done) return;
    onimport?.();
    if (done.result.problems.length > 0 || done.result.notes) report = done.result;
    else messages.note(`${outcome} ${count(done.result.photos, 'photo')}`);
  }
</script>

<FileButton name={table} title="A table with the columns {columns}" accept=".csv,.tsv,.txt,.gz,.xlsx" {onfile}>
  {label}
</FileButton>

{#if asking}
  {const { table, undecoded } = $derived(asking)}
  {const encoding = $derived(encodings[undecoded.key])}
  <Dialog title="Import “{table.path}”?" onclose={() => (asking = undefined)}>
    <EncodingChoices files={[undecoded]} bind:encodings />
    {#snippet actions()}
      <Button look="primary" disabled={!encoding} onclick={() => take({ ...table, encoding })}>Import</Button>
    {/snippet}
  </Dialog>
{/if}

{#if report}<TableReportDialog {report} {outcome} noun="row" onclose={() => (report = undefined)} />{/if}
