<script lang="ts">
  import { sort } from 'd3-array';
  import { SvelteMap } from 'svelte/reactivity';
  import { VList } from 'virtua/svelte';
  import type { ImportReport } from '../../project/import/report.ts';
  import type { Origin } from '../../storage/schema.ts';
  import Button from '../components/Button.svelte';
  import Dialog from '../components/Dialog.svelte';
  import { getSession } from '../core/session.svelte.ts';
  import { queryFileProposals } from './file-proposals.svelte.ts';
  import FileReport from './FileReport.svelte';
  import { download } from './files.ts';

  interface Props {
    report: ImportReport;
    onclose: () => void;
  }

  let { report, onclose }: Props = $props();
  const session = getSession();
  const keyOf = ({ source, path }: Origin) => `${source}\n${path}`;
  const proposals = queryFileProposals();
  const opened = new SvelteMap<string, boolean>();

  /** Those with something to say, the ones that need the person most first. */
  const files = $derived.by(() => {
    const skipped = new Set(report.skipped.map(keyOf));
    const telling = report.files.filter((file) => file.counts ?? file.note);
    return sort(
      telling,
      ({ isDismissed }) => !!isDismissed,
      (file) => !skipped.has(keyOf(file)),
      ({ counts }) => !counts?.waiting,
    );
  });
  const lines = $derived.by(() => {
    const reported = new Set(report.files.map(keyOf));
    const counted = new Set(report.files.filter(({ counts }) => counts).map(keyOf));
    const objects = report.unmatched
      .filter(({ key: [source, path] }) => !counted.has(keyOf({ source, path })))
      .flatMap(({ key, ids }) =>
        ids.map((id) => ({ path: id, reason: `Named by ${key[1]}, and waiting for its image` })),
      );
    return [...report.skipped.filter((file) => !reported.has(keyOf(file))), ...objects];
  });

  /** An open report is long, and would hide the files under it. */
  const isAlone = $derived(files.length + lines.length === 1);

  async function save() {
    const made = await session.run((commands) => commands.exportImportReport());
    if (made) download(made.result, `${session.overview.settings.name} import report.csv`);
  }

  async function stopWaiting() {
    for (const { key } of report.unmatched) await session.run((commands) => commands.forgetAttachment(key));
    onclose();
  }
</script>

<Dialog title="Import report" size="large" {onclose}>
  {#if lines.some(({ reason }) => reason.startsWith('Duplicate'))}
    <p class="muted">A duplicate is stored once, and still has its own row in the export.</p>
  {/if}
  <VList data={[...files, ...lines]} tabindex={0}>
    {#snippet children(item)}
      {#if 'reason' in item}
        <p class="file"><span>{item.path}</span><span class="muted">{item.reason}</span></p>
      {:else}
        <FileReport
          report={item}
          proposals={proposals.value?.find((file) => keyOf(file) === keyOf(item))}
          ontaken={onclose}
          bind:isOpen={() => opened.get(keyOf(item)) ?? isAlone, (isOpen) => opened.set(keyOf(item), isOpen)}
        />
      {/if}
    {/snippet}
  </VList>
  {#snippet actions()}
    {#if report.unmatched.length > 0}<Button onclick={stopWaiting}>Stop waiting for images</Button>{/if}
    <Button look="primary" onclick={save}>Download the full report</Button>
  {/snippet}
</Dialog>

<style>
  .file {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 16px;
    padding: 6px 0;
    border-top: 1px solid var(--line);
    overflow-wrap: anywhere;
  }
</style>
