<script lang="ts">
  import type { Estimate } from '../../../sorting/audit.ts';
  import Button from '../../components/Button.svelte';
  import DataTable from '../../components/DataTable.svelte';
  import Panel from '../../components/Panel.svelte';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count, number } from '../../core/wording.ts';
  import AllDone from '../loop/AllDone.svelte';

  const session = getSession<'sort'>();
  const report = new Query(session.commands.auditReport, () => session.time);

  function estimate({ value, low, high }: Estimate): string {
    const interval = low < high ? ` (${Math.floor(100 * low)}–${Math.ceil(100 * high)})` : '';
    return `${Math.round(100 * value)}%${interval}`;
  }
</script>

{#if report.value?.labels.length}
  {const { labels, unseen, unsorted } = $derived(report.value)}
  {const [unseenImages, unseenChecked] = $derived(unseen)}
  {const [unsortedImages, unsortedChecked] = $derived(unsorted)}
  {const checked = $derived(unseenChecked + unsortedChecked)}
  {const left = $derived(unseenImages + unsortedImages - checked)}
  <Panel title="Audit the labels" wide>
    <p>
      Label a random sample by eye, and Baleen estimates how much of each label is right (precision) and how much of
      that kind it has found (recall). Your answers change no label.
    </p>
    <p class="muted">
      Checked so far: {number(unseenChecked)} of the {count(unseenImages, 'image')} accepted unseen, and
      {number(unsortedChecked)} of the {number(unsortedImages)} unsorted.
    </p>
    {#if left > 0}
      <div class="row">
        <Button look="primary" keys={['Enter']} onclick={() => session.go('audit', 'sample')}>Check some images</Button>
      </div>
    {/if}
    {#if checked > 0 || left === 0}
      <DataTable
        label="Estimates"
        headings={['Label', 'Images', 'Unseen', 'Checked', 'Precision', 'Recall']}
        rows={labels.map((row) => ({
          name: row.label,
          cells: [
            ...[row.seen + row.unseen, row.unseen, row.checked].map(number),
            estimate(row.precision),
            estimate(row.recall),
          ],
        }))}
      />
      <p class="muted">In brackets are 95% confidence intervals. Images that were on screen count as right.</p>
    {/if}
  </Panel>
{:else if report.answered}
  <AllDone title="There are no labels to audit yet" />
{/if}
