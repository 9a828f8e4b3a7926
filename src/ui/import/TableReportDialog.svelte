<script lang="ts">
  import { VList } from 'virtua/svelte';
  import type { TableReport } from '../../project/match/exchange/tables/report.ts';
  import Dialog from '../components/Dialog.svelte';
  import { count } from '../core/wording.ts';

  interface Props {
    report: TableReport;
    /** What was done to the photos, such as “Catalogued”. */
    outcome: string;
    /** What each problem is about. */
    noun: 'row' | 'photo';
    onclose: () => void;
  }

  let { report, outcome, noun, onclose }: Props = $props();

  function linesOf({ notes = [], problems }: TableReport) {
    const heading = problems.length > 0 ? [`${count(problems.length, noun)} could not be used:`] : [];
    return [
      ...[...notes, ...heading].map((text) => ({ text, isProblem: false })),
      ...problems.map((text) => ({ text, isProblem: true })),
    ];
  }
</script>

<Dialog title="{outcome} {count(report.photos, 'photo')}" size="large" {onclose}>
  <VList data={linesOf(report)} tabindex={0}>
    {#snippet children({ text, isProblem })}<p class={{ muted: isProblem }}>{text}</p>{/snippet}
  </VList>
</Dialog>

<style>
  p {
    padding: 4px 8px;
    overflow-wrap: anywhere;
  }
</style>
