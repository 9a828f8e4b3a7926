<script lang="ts">
  import Button from '../components/Button.svelte';
  import { Query } from '../core/query.svelte.ts';
  import { getSession } from '../core/session.svelte.ts';
  import ReportDialog from './ReportDialog.svelte';

  const session = getSession();
  let isOpen = $state(false);
  const report = new Query(session.commands.importReport, () => [isOpen, session.gathered === undefined]);
</script>

{#if report.value?.files.some(({ counts }) => counts)}
  <Button look="quiet" onclick={() => (isOpen = true)}>Import report</Button>
  {#if isOpen}<ReportDialog report={report.value} onclose={() => (isOpen = false)} />{/if}
{/if}
