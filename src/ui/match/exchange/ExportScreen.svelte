<script lang="ts">
  import Button from '../../components/Button.svelte';
  import Download from '../../components/Download.svelte';
  import Figures from '../../components/Figures.svelte';
  import NameField from '../../components/NameField.svelte';
  import Panel from '../../components/Panel.svelte';
  import { getSession } from '../../core/session.svelte.ts';
  import { number } from '../../core/wording.ts';
  import PrintButton from '../catalogue/PrintButton.svelte';
  import Cautions from './Cautions.svelte';
  import PreviewCaution from './PreviewCaution.svelte';

  const session = getSession<'match'>();
  const { commands } = session;
  const { images, verdicts, individuals, searched } = $derived(session.overview);
  let gps = $state(false);
</script>

<Panel title="Exports" wide>
  <Figures
    figures={[
      [number(images), 'photos'],
      [number(verdicts), 'pairs judged'],
      [number(individuals), 'individuals seen again'],
    ]}
  />
  <Cautions />
  <p>The catalogue has a row for every photo, with its individual and crop. It holds only what you confirmed.</p>
  <div class="row">
    <Download name="catalogue.csv" main disabled={images === 0} make={() => commands.exportCatalogue(gps)}>
      Download the catalogue
    </Download>
    <label><input type="checkbox" bind:checked={gps} /> Include GPS positions, here and in the folders</label>
  </div>
  <div class="offers">
    <PrintButton />
    <p>One page of every individual, with photos and credits.</p>
    <Button disabled={images === 0} onclick={() => session.go('export', 'wildbook')}>Wildbook…</Button>
    <p>A bulk import, with its photos.</p>
    <Button disabled={images === 0} onclick={() => session.go('export', 'histories')}>MARK and RMark…</Button>
    <p>Capture histories, on occasions that you choose.</p>
    <Button disabled={images === 0} onclick={() => session.go('export', 'archive')}>Darwin Core…</Button>
    <p>An archive for OBIS and GBIF. You see what is missing first.</p>
    <Button disabled={images === 0} onclick={() => session.go('export', 'methods')}>Methods…</Button>
    <p>A paragraph for your paper, and a record of how the work was done.</p>
    <Download name="folders.zip" disabled={images === 0} make={() => commands.exportIndividualFolders(gps)}>
      Folders
    </Download>
    <p>A zip of the photos, with a folder for each individual. <PreviewCaution /></p>
    <Download name="verdicts.csv" disabled={verdicts === 0} make={commands.exportVerdicts}>Verdict log</Download>
    <div class="row">
      <p class="muted">Who said what of each pair, and when. Your name:</p>
      <NameField
        value={session.overview.settings.person ?? ''}
        label="Your name"
        placeholder="curator"
        draftOf={(name) => ['configure', { person: name.trim() }]}
      />
    </div>
    <Download name="run.txt" keys={['R']} disabled={!searched} make={commands.exportRun}>
      Download the run file
    </Download>
    <p>Baleen’s own pairs and scores, best first, in the LifeCLEF format.</p>
  </div>
</Panel>

<style>
  .offers :global(input) {
    width: 9em;
  }
</style>
