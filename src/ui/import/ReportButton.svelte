<script lang="ts">
  import ClipboardList from '@lucide/svelte/icons/clipboard-list';
  import Button from '../components/Button.svelte';
  import { Query } from '../core/query.svelte.ts';
  import { getSession } from '../core/session.svelte.ts';
  import ReportDialog from './ReportDialog.svelte';

  const session = getSession();
  let isOpen = $state(false);
  const report = new Query(session.commands.importReport, () => [isOpen, session.gathered === undefined]);
</script>

{#if report.value?.files.some(({ counts, note }) => counts ?? note)}
  <Button look="icon" aria-label="Import report" title="Import report" onclick={() => (isOpen = true)}>
    <ClipboardList size={18} />
  </Button>
  {#if isOpen}<ReportDialog report={report.value} onclose={() => (isOpen = false)} />{/if}
{/if}
