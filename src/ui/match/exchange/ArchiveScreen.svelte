<script lang="ts">
  import type { Positions } from '../../../project/match/publishing/archive.ts';
  import Download from '../../components/Download.svelte';
  import Panel from '../../components/Panel.svelte';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count } from '../../core/wording.ts';
  import Lacking from '../../publishing/Lacking.svelte';
  import PublicationFields from '../../publishing/PublicationFields.svelte';
  import Cautions from './Cautions.svelte';

  const session = getSession<'match'>();
  const { commands } = session;
  let positions = $state<Positions>('none');
  const preview = new Query(
    () => commands.previewArchive(positions),
    () => session.time,
  );
</script>

<Panel title="Darwin Core Archive" wide>
  <Cautions />
  <p class="muted">For OBIS and GBIF. Each encounter of an individual is an event. No photo goes into it.</p>
  <PublicationFields
    more={[
      ['scientificName', 'Species'],
      ['aphiaId', 'Its AphiaID in WoRMS'],
    ]}
  />
  <label class="row">
    Positions
    <select bind:value={positions}>
      <option value="none">Withheld</option>
      <option value="rounded">Rounded to 0.1°, about 11 km</option>
      <option value="exact">Exact, with place names</option>
    </select>
    {#if positions === 'none'}<span class="muted">OBIS takes no record without one.</span>{/if}
  </label>
  {#if preview.value}
    {const { events, individuals, undated, unlocated, unidentified } = $derived(preview.value)}
    <p>The archive will have {count(events, 'encounter')} of {count(individuals, 'individual')}.</p>
    {#if undated.length + unlocated.length + unidentified > 0}
      <h2>Left out</h2>
      <ul aria-label="Left out">
        <Lacking names={undated} noun="encounter">with no date</Lacking>
        <Lacking names={unlocated} noun="encounter">with no position</Lacking>
        {#if unidentified > 0}<li>{count(unidentified, 'photo')} with no individual</li>{/if}
      </ul>
    {/if}
    <div class="row">
      <Download name="archive.zip" main disabled={events === 0} make={() => commands.exportArchive(positions)}>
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
</style>
