<script lang="ts">
  import { sum } from 'd3-array';
  import DataTable from '../../components/DataTable.svelte';
  import Download from '../../components/Download.svelte';
  import Figures from '../../components/Figures.svelte';
  import Panel from '../../components/Panel.svelte';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count, number } from '../../core/wording.ts';

  const session = getSession<'sort'>();
  const options = $state({ overwrite: false, asTyped: false, predictions: false, trustTables: true });
  const person = $state({ name: '', email: '' });
  const preview = new Query(
    () => session.commands.previewEcotaxa({ ...options }),
    () => session.time,
  );
  const labels = $derived(preview.value?.labels ?? []);
  const total = (part: 'validated' | 'predicted' | 'withheld' | 'unchanged' | 'protected') =>
    sum(labels, (label) => label[part]);
  const withoutTaxon = $derived(sum(labels, ({ taxon, objects }) => (taxon ? 0 : objects)));

  const nameAndId = ({ name, id }: { name: string; id: string }) => (id ? `${name} (${id})` : name);

  const DAY = 86_400_000;
  const age = $derived.by(() => {
    const { day, isExact } = preview.value?.exported ?? {};
    const daysSince = (time: number) => count(Math.max(0, Math.floor((Date.now() - time) / DAY)), 'day');
    if (!day) return `This project was started ${daysSince(session.overview.settings.created)} ago.`;
    const subject = isExact ? 'Your export is' : 'The latest annotation in your export is';
    return `${subject} from ${day}, ${daysSince(Date.parse(day))} ago.`;
  });
</script>

<Panel title="Update EcoTaxa" wide>
  <Figures
    figures={[
      [number(total('validated')), 'go as validated'],
      options.predictions
        ? [number(total('predicted')), 'go as predicted']
        : [number(total('withheld')), 'only predicted, so left'],
      [number(total('protected')), 'validated there as something else, so left'],
      [number(withoutTaxon), 'have no taxon, so left'],
    ]}
  />
  {#if labels.length > 0}
    <div class="table">
      <DataTable
        label="What will change"
        headings={['Label', 'Goes out as', 'Validated', 'Predicted', 'Same there', 'Protected']}
        rows={labels.map((row) => ({
          name: row.label,
          cells: row.taxon
            ? [nameAndId(row.taxon), ...[row.validated, row.predicted, row.unchanged, row.protected].map(number)]
            : [`no taxon (${number(row.objects)})`, '', '', '', ''],
        }))}
      />
    </div>
  {/if}
  {#if preview.value?.hasIds === false}
    <p class="muted">These images came without EcoTaxa’s ids, so none can be sent. Drop their EcoTaxa table first.</p>
  {:else if preview.value?.withoutId}
    <p class="muted">
      Left out for having no EcoTaxa id of their own: {count(preview.value.withoutId, 'labelled image')}.
    </p>
  {/if}
  {#if withoutTaxon > 0 || options.asTyped}
    <p class="muted">
      For a taxon, type the label’s EcoTaxa id under Labels, rename it, put it on a branch that is a taxon, or drop a
      table with the columns id and name.
    </p>
    <label>
      <input type="checkbox" bind:checked={options.asTyped} /> Send unknown names as typed; EcoTaxa will ask about them
    </label>
  {/if}
  {#if preview.value?.fromTables}
    <label>
      <input type="checkbox" bind:checked={options.trustTables} />
      Count the {count(preview.value.fromTables, 'label')} from my own tables as validated
    </label>
  {/if}
  {#if total('predicted') + total('withheld') > 0}
    <label><input type="checkbox" bind:checked={options.predictions} /> Send the predicted labels too</label>
    <p class="muted">They overwrite whatever colleagues have validated in EcoTaxa since your export. {age}</p>
  {/if}
  <label>
    <input type="checkbox" bind:checked={options.overwrite} /> Replace validated labels where I saw the image and disagree
  </label>
  <div class="row">
    <label class="field grow">Your name in EcoTaxa <input autocomplete="name" bind:value={person.name} /></label>
    <label class="field grow">E-mail (optional) <input type="email" bind:value={person.email} /></label>
  </div>
  <p class="muted">
    In EcoTaxa, import the zip as an update, and tick the box that allows classification data to be updated.
  </p>
  <div class="row">
    <Download
      name="EcoTaxa update.zip"
      main
      disabled={total('validated') + total('predicted') === 0}
      make={() =>
        session.commands.exportEcotaxa({ ...options }, { name: person.name.trim(), email: person.email.trim() })}
    >
      Download the update
    </Download>
    <a href="#{session.path('export')}">Other exports</a>
  </div>
</Panel>

<style>
  .table {
    display: grid;
    max-height: 300px;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr);
  }
</style>
