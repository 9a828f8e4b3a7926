<script lang="ts">
  import type { Estimate } from '../../../sorting/audit.ts';
  import Button from '../../components/Button.svelte';
  import DataTable from '../../components/DataTable.svelte';
  import Download from '../../components/Download.svelte';
  import Figures from '../../components/Figures.svelte';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count, number } from '../../core/wording.ts';
  import ConfusionMatrix from './ConfusionMatrix.svelte';

  const session = getSession<'sort'>();
  const report = new Query(session.commands.auditReport, () => session.time);

  /** 100% must mean that no mistake was found. */
  const rounded = ({ value }: Estimate) => `${value < 1 ? Math.min(99, Math.round(100 * value)) : 100}%`;
  const interval = ({ low, high }: Estimate) =>
    low < high ? ` (${Math.floor(100 * low)}–${Math.min(100, Math.ceil(100 * high))})` : '';
  const estimate = (share?: Estimate) => (share ? rounded(share) + interval(share) : '–');

  const figures = $derived.by(() => {
    if (!report.value) return [];
    const { overall, tallies } = report.value;
    const outcomes = { validated: 'were wrong', predicted: 'were wrong', unsorted: 'fit a label' };
    const shown: [string, string][] = overall
      ? [[rounded(overall), `of labelled images are right${interval(overall)}`]]
      : [];
    for (const status of ['validated', 'predicted', 'unsorted'] as const) {
      const { checked, differing } = tallies[status];
      if (checked > 0)
        shown.push([`${number(differing)} of ${number(checked)}`, `${status} images ${outcomes[status]}`]);
    }
    return shown;
  });
</script>

<p>
  Label a random sample by eye, and Baleen estimates how much of each label is right (precision) and how much of that
  kind it has found (recall). Your answers also correct those images.
</p>
{#if report.value}
  {const { labels, confusion, unchecked } = $derived(report.value)}
  {const checked = $derived(labels.filter((row) => row.checked > 0))}
  <div class="row">
    {#if unchecked > 0}
      <Button look="primary" keys={['Enter']} onclick={() => session.go('audit', 'sample')}>Check some images</Button>
    {/if}
    {#if confusion.length > 0}
      <Download name="audit.zip" keys={['D']} make={session.commands.exportAudit}>Download the audit</Download>
    {/if}
  </div>
  {#if confusion.length > 0}
    <Figures {figures} />
    {#if checked.length > 0}
      <DataTable
        label="Estimates"
        headings={['Label', 'Precision', 'Recall', 'Checked', 'Images']}
        rows={checked.map((row) => ({
          name: row.label,
          cells: [estimate(row.precision), estimate(row.recall), number(row.checked), number(row.images)],
        }))}
      />
    {/if}
    <p class="muted">
      {#if checked.length < labels.length}
        Nothing has been checked yet in {count(labels.length - checked.length, 'label')} of {number(labels.length)}.
      {/if}
      In brackets are 95% confidence intervals. The figures are for the labels that the images had when you checked them,
      so corrections do not raise them.
    </p>
    <ConfusionMatrix cells={confusion} />
  {/if}
{/if}
