<script lang="ts">
  import { VList } from 'virtua/svelte';
  import type { TableReport } from '../../project/match/tables.ts';
  import Button from '../components/Button.svelte';
  import Dialog from '../components/Dialog.svelte';
  import { messages } from '../messages.svelte.ts';
  import { getSession } from '../session.svelte.ts';
  import { count } from '../wording.ts';

  let { table, onimport }: { table: 'boxes' | 'truth'; onimport?: () => void } = $props();
  const session = getSession<'match'>();
  const { label, columns, outcome, command } = $derived(
    table === 'boxes'
      ? {
          label: 'Import boxes…',
          columns: 'image, x0, y0, x1, y1, rotate',
          outcome: 'Cropped',
          command: session.commands.importBoxes,
        }
      : {
          label: 'Score against known animals…',
          columns: 'image, individual',
          outcome: 'Read the animal in',
          command: session.commands.importTruth,
        },
  );
  let input: HTMLInputElement;
  let report = $state.raw<TableReport>();

  async function onchange() {
    const file = input.files?.[0];
    input.value = '';
    const done = file && (await session.run(() => command(file)));
    if (!done) return;
    onimport?.();
    if (done.result.problems.length > 0) report = done.result;
    else messages.note(`${outcome} ${count(done.result.photos, 'photo')}`);
  }
</script>

<Button title="A CSV table with the columns {columns}" onclick={() => input.click()}>{label}</Button>
<input bind:this={input} type="file" name={table} accept=".csv,.tsv,.txt" hidden {onchange} />

{#if report}
  <Dialog title="{outcome} {count(report.photos, 'photo')}" size="large" onclose={() => (report = undefined)}>
    <p>{count(report.problems.length, 'row')} could not be used:</p>
    <VList data={report.problems} tabindex={0}>
      {#snippet children(problem)}<p class="muted">{problem}</p>{/snippet}
    </VList>
  </Dialog>
{/if}
