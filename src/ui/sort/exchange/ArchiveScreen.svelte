<script lang="ts">
  import { sort, sum } from 'd3-array';
  import type { ArchivedLabel } from '../../../project/sort/publishing/archive.ts';
  import BreakAtSlashes from '../../components/BreakAtSlashes.svelte';
  import Download from '../../components/Download.svelte';
  import FileButton from '../../components/FileButton.svelte';
  import Panel from '../../components/Panel.svelte';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count, number } from '../../core/wording.ts';
  import { picked } from '../../import/files.ts';
  import ImportNotes from '../../import/ImportNotes.svelte';
  import Lacking from '../../publishing/Lacking.svelte';
  import PublicationFields from '../../publishing/PublicationFields.svelte';
  import LabelDetailsButton from '../labels/LabelDetailsButton.svelte';

  const session = getSession<'sort'>();
  const { commands } = session;
  const importsEnded = $derived(session.overview.importsEnded);
  const preview = new Query(commands.previewArchive, () => [session.time, importsEnded]);
  const ORDER: ArchivedLabel['fate'][] = ['renamed', 'no id', 'published', 'not living'];
  const FATES = { renamed: 'Renamed: check its id', 'no id': 'No id', published: '', 'not living': 'Not living' };
  const labels = $derived(sort(preview.value?.labels ?? [], ({ fate }) => ORDER.indexOf(fate)));
  const namesWhere = (test: (own: ArchivedLabel) => boolean) => labels.filter(test).map(({ label }) => label);
</script>

<ImportNotes importing={session.isImporting} />
<Panel title="Darwin Core Archive" wide>
  <p class="muted">
    For OBIS and GBIF. Each sample or depth bin is an event, with validated and predicted counts apart.
  </p>
  {#if preview.value}
    {const { events, objects, unlabelled, undated, unlocated, unmeasured } = $derived(preview.value)}
    <h2>Names</h2>
    <p>
      Each label needs its id in WoRMS. Give the list to <i>Match taxa</i> at marinespecies.org, with
      <i>Classification</i> ticked, and add the file that comes back. Or choose a label to type its id.
    </p>
    <div class="row">
      <Download name="names.csv" disabled={labels.length === 0} make={commands.exportNameList}>
        Download the names
      </Download>
      <FileButton name="worms" accept=".csv,.tsv,.txt,.xlsx" onfile={(file) => session.add(picked([file]))}>
        Add WoRMS’s answer…
      </FileButton>
    </div>
    {#if labels.length > 0}
      <ul class="labels" aria-label="Labels">
        {#each labels as { label, path, objects: own, fate, taxon } (label)}
          <li>
            <LabelDetailsButton {path} look="quiet"><BreakAtSlashes text={label} /></LabelDetailsButton>
            <span class={{ muted: fate === 'not living', lacking: fate === 'no id' || fate === 'renamed' }}>
              {#if taxon}
                <i>{taxon.scientificName}</i> · {taxon.aphiaId}{taxon.kingdom ? ` · ${taxon.kingdom}` : ''}
              {:else}{FATES[fate]}{/if}
            </span>
            <span class="muted">{number(own)}</span>
          </li>
        {/each}
      </ul>
    {/if}
    <h2>The data set</h2>
    <PublicationFields />
    <h2>What goes in</h2>
    {const samplesPath = $derived(`#${session.path('samples')}`)}
    {const dead = $derived(sum(labels, (own) => (own.fate === 'not living' ? own.objects : 0)))}
    <p>{count(objects, 'object')} in {count(events, 'event')}.</p>
    <ul aria-label="What is missing">
      <Lacking names={namesWhere(({ fate }) => fate === 'no id')} noun="label">left out, with no WoRMS id</Lacking>
      <Lacking names={namesWhere(({ fate }) => fate === 'renamed')} noun="label">
        left out until you confirm the id of an earlier name
      </Lacking>
      <Lacking names={undated} noun="sample">left out, with no <a href={samplesPath}>date</a></Lacking>
      <Lacking names={unlocated} noun="sample">left out, with no <a href={samplesPath}>position</a></Lacking>
      <Lacking names={unmeasured} noun="sample">
        with counts but not all <a href="#{session.path('export', 'counts')}">concentrations</a>
      </Lacking>
      <Lacking names={namesWhere(({ taxon }) => !!taxon && !taxon.kingdom)} noun="label">
        with no kingdom, which is given as “incertae sedis”
      </Lacking>
      {#if unlabelled > 0}<li>{count(unlabelled, 'object')} left out, with no label</li>{/if}
      {#if dead > 0}<li>{count(dead, 'object')} left out, as not living</li>{/if}
    </ul>
    <div class="row">
      <Download name="archive.zip" main disabled={objects === 0} make={commands.exportArchive}>
        Download the archive
      </Download>
      <a href="#{session.path('export')}">Other exports</a>
    </div>
  {/if}
</Panel>

<style>
  ul {
    margin: 0;
  }
  .labels {
    display: grid;
    grid-template-columns: fit-content(50%) minmax(0, 1fr) auto;
    max-height: 260px;
    padding: 0 10px 0 0;
    overflow-y: auto;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    font-size: 0.9rem;
  }
  .labels li {
    grid-column: 1 / -1;
    display: grid;
    grid-template-columns: subgrid;
    gap: 10px;
    align-items: center;
    justify-items: start;
    overflow-wrap: anywhere;
  }
  .labels :global(button) {
    height: auto;
    white-space: normal;
    text-align: start;
  }
  .labels li > :last-child {
    justify-self: end;
  }
  .lacking {
    color: var(--danger);
  }
</style>
