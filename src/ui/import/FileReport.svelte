<script lang="ts">
  import type { FileProposals } from '../../project/sort/exchange/file-proposals.ts';
  import type { FileReport } from '../../storage/schema.ts';
  import Button from '../components/Button.svelte';
  import { Query } from '../core/query.svelte.ts';
  import { getSession } from '../core/session.svelte.ts';
  import { count, number } from '../core/wording.ts';
  import { describeCounts, totalOf } from './outcomes.ts';
  import TakeProposals from './TakeProposals.svelte';

  interface Props {
    report: FileReport;
    /** Its labels that gave way to the person's, and can still be taken. */
    proposals?: FileProposals;
    ontaken: () => void;
    isOpen: boolean;
  }

  let { report, proposals, ontaken, isOpen = $bindable() }: Props = $props();
  const { source, path, counts, joinedBy = [] } = $derived(report);
  const session = getSession();
  const details = new Query(async () => (isOpen ? session.commands.reportDetails({ source, path }) : undefined));
  const { problems, unused } = $derived(details.value ?? { problems: [], unused: [] });
  const unlisted = $derived(counts && details.value ? totalOf(counts) - counts.used - unused.length : 0);
</script>

<details bind:open={isOpen}>
  <summary>
    <strong>{path || source || 'Loose files'}</strong>
    {#if source && path}<span class="muted">in {source}</span>{/if}
    {#if counts}<span>{count(totalOf(counts), 'row')}: {describeCounts(counts)}</span>{/if}
  </summary>
  {#if joinedBy.length > 0}<p class="muted">Rows found their images by “{joinedBy.join('” or “')}”.</p>{/if}
  {#each problems as problem, index (index)}<p>{problem}</p>{/each}
  {#if proposals}
    <p class="row">
      <TakeProposals files={[proposals]} {ontaken} />
      <Button look="quiet" onclick={() => session.go('team')}>Look at them under Team</Button>
    </p>
  {/if}
  {#each unused as row (row)}
    <p class="line">
      <span class="muted">{row.sheet ? `${row.sheet}, row` : 'Row'} {row.line}</span>
      <span>{row.name}</span>
      <span class="why"><span class="outcome">{row.outcome}.</span> <span class="muted">{row.reason}</span></span>
    </p>
  {/each}
  {#if unlisted > 0}<p class="muted">The download has the other {number(unlisted)}.</p>{/if}
</details>

<style>
  details {
    padding: 8px 0;
    border-top: 1px solid var(--line);
    overflow-wrap: anywhere;
  }
  summary {
    cursor: pointer;
  }
  summary span {
    margin-left: 8px;
  }
  p {
    padding: 4px 0 4px 16px;
  }
  .line {
    display: grid;
    grid-template-columns: 7em 2fr 3fr;
    gap: 0 16px;
  }
  .outcome {
    display: inline-block;
  }
  .outcome::first-letter {
    text-transform: uppercase;
  }
  @media (width < 700px) {
    .line {
      grid-template-columns: auto 1fr;
    }
    .why {
      grid-column: 1 / -1;
    }
  }
</style>
