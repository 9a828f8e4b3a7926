<script lang="ts">
  import Download from '../../components/Download.svelte';
  import Panel from '../../components/Panel.svelte';
  import { messages } from '../../core/messages.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import Cautions from './Cautions.svelte';
  import PreviewCaution from './PreviewCaution.svelte';

  const session = getSession<'match'>();
  const isFlukes = session.overview.settings.options.preset === 'flukes';
  const choices = $state({
    genus: isFlukes ? 'Megaptera' : '',
    epithet: isFlukes ? 'novaeangliae' : '',
    submitter: '',
    place: '',
    year: undefined as number | undefined,
    gps: false,
    prefix: '',
  });
  session.commands.wildbookPrefix().then((prefix) => {
    // The person may have typed one already.
    if (!choices.prefix) choices.prefix = prefix;
  }, messages.problem);
</script>

<Panel title="Export to Wildbook">
  <Cautions />
  <p>
    An animal’s photos from one day and place are one encounter. Those with an individual go out approved, and the rest
    unapproved. More than 200 photos come in parts, to import one at a time. A photo over Wildbook’s limit of 3 MB is
    scaled down to fit.
  </p>
  <PreviewCaution />
  <div class="fields">
    <label class="field">Genus <input bind:value={choices.genus} /></label>
    <label class="field">Specific epithet <input bind:value={choices.epithet} /></label>
    <label class="field">Your Wildbook user name <input bind:value={choices.submitter} /></label>
    <label class="field">Place, where a photo has none <input bind:value={choices.place} /></label>
    <label class="field">
      Year, where a photo has no date <input type="number" min="1900" bind:value={choices.year} />
    </label>
    <label class="field">
      Prefix for the ids that Baleen gave <input maxlength="30" bind:value={choices.prefix} />
    </label>
  </div>
  <p class="muted">
    Wildbook joins an id to any animal of that name on its server, so individual 7 goes out as {choices.prefix.trim()}7.
    Keep the prefix for later exports. Ids from your own catalogue, or with the project’s own prefix, go out as they
    are.
  </p>
  <label><input type="checkbox" bind:checked={choices.gps} /> Include GPS positions</label>
  <div class="row">
    <Download name="Wildbook.zip" main make={() => session.commands.exportWildbook({ ...choices })}>
      Download the table and photos
    </Download>
    <a href="#{session.path('export')}">Other exports</a>
  </div>
</Panel>

<style>
  .fields {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(240px, 1fr));
    gap: 12px;
  }
</style>
