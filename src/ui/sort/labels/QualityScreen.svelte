<script lang="ts">
  import Button from '../../components/Button.svelte';
  import Panel from '../../components/Panel.svelte';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count } from '../../core/wording.ts';
  import AllDone from '../loop/AllDone.svelte';
  import AuditResults from './AuditResults.svelte';

  const session = getSession<'sort'>();
  const isSearching = $derived(session.overview.jobs.some(({ kind, state }) => kind === 'doubt' && state !== 'failed'));
  // A small search can end between two overviews, so that it is never seen running.
  let searches = $state(0);
  const waiting = new Query(session.commands.countMislabelled, () => [session.time, isSearching, searches]);

  async function search() {
    if (await session.run((commands) => commands.findMislabelled())) searches++;
  }
</script>

{#if session.overview.sorted > 0}
  <Panel title="Quality" wide>
    <h2>Find mistakes</h2>
    <p>Baleen learns your labels, and queues the images that seem to belong under another. You keep or correct each.</p>
    <div class="row" aria-busy={waiting.loading}>
      {#if isSearching}
        <Button disabled>Looking…</Button>
      {:else if waiting.value === undefined}
        <Button keys={['F']} onclick={search}>Look for mistakes</Button>
      {:else}
        {#if waiting.value > 0}
          <Button look="primary" keys={['R']} onclick={() => session.go('audit', 'mistakes')}>
            Review {count(waiting.value, 'doubtful image')}
          </Button>
        {:else}
          <strong role="status">No doubtful images are waiting.</strong>
        {/if}
        <Button keys={['F']} onclick={search}>Look again</Button>
      {/if}
    </div>
    <hr />
    <h2>Audit</h2>
    <AuditResults />
  </Panel>
{:else}
  <AllDone title="There are no labels to check yet" />
{/if}

<style>
  hr {
    width: 100%;
    margin: 6px 0;
    border: 0;
    border-top: 1px solid var(--line);
  }
</style>
