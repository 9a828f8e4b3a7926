<script lang="ts">
  import { SvelteSet } from 'svelte/reactivity';
  import type { Sample } from '../../../project/sort/samples/listing.ts';
  import Button from '../../components/Button.svelte';
  import FileButton from '../../components/FileButton.svelte';
  import Panel from '../../components/Panel.svelte';
  import Screen from '../../components/Screen.svelte';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count, number } from '../../core/wording.ts';
  import { picked } from '../../import/files.ts';
  import ImportNotes from '../../import/ImportNotes.svelte';
  import SampleDialog from './SampleDialog.svelte';
  import SampleTable from './SampleTable.svelte';

  const session = getSession<'sort'>();
  /** A time series has thousands of bins, and a table of them all would be slow to draw. */
  const MOST_ROWS = 500;
  const importsEnded = $derived(session.overview.importsEnded);
  const listed = new Query(session.commands.listSamples, () => [session.time, importsEnded]);
  const samples = $derived(listed.value ?? []);
  const groups = $derived([...new Set(samples.flatMap(({ group }) => group ?? []))]);
  const ticked = new SvelteSet<string>();
  let search = $state('');
  let edited = $state.raw<Sample[]>();

  const found = $derived.by(() => {
    const text = search.trim().toLowerCase();
    return samples.filter(({ name, group, date }) =>
      [name, group, date].some((part) => part?.toLowerCase().includes(text)),
    );
  });
  const selected = $derived(found.filter(({ name }) => ticked.has(name)));
</script>

<ImportNotes importing={session.isImporting} />
{#if samples.length > 0}
  <Screen
    title="{count(samples.length, 'sample')}{groups.length > 0 ? ` in ${count(groups.length, 'group')}` : ''}"
    hint="Choose a sample to edit it, or tick several to group them, as into a cruise. What you typed is in bold."
    busy={listed.loading}
  >
    {#snippet tools()}
      <input type="search" aria-label="Find a sample" placeholder="Find a sample" bind:value={search} />
    {/snippet}
    <SampleTable samples={found} mostRows={MOST_ROWS} {ticked} onopen={(sample) => (edited = [sample])} />
    {#snippet actions()}
      {#if found.length === 0}<span class="muted">No sample matches.</span>{/if}
      {#if found.length > MOST_ROWS}
        <span class="muted">The first {MOST_ROWS} of {number(found.length)}. Search to see others.</span>
      {/if}
      <FileButton
        name="samples"
        accept=".csv,.tsv,.txt,.xlsx"
        title="A row for each sample, or EcoPart’s volumes by depth"
        onfile={(file) => session.add(picked([file]))}
      >
        Add a table…
      </FileButton>
      <Button look="quiet" keys={['C']} onclick={() => session.go('export', 'counts')}>Counts</Button>
      <Button look="primary" keys={['E']} disabled={selected.length === 0} onclick={() => (edited = selected)}>
        {selected.length > 0 ? `Edit ${count(selected.length, 'sample')}…` : 'Edit…'}
      </Button>
    {/snippet}
  </Screen>
  {#if edited}
    <SampleDialog samples={edited} {groups} onsaved={() => ticked.clear()} onclose={() => (edited = undefined)} />
  {/if}
{:else if listed.answered}
  <Panel title="There are no samples yet"><p class="muted">They come with the images that you drop.</p></Panel>
{/if}
