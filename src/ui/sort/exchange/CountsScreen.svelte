<script lang="ts">
  import type { CountColumns, Measure } from '../../../storage/schema.ts';
  import DataTable from '../../components/DataTable.svelte';
  import Download from '../../components/Download.svelte';
  import Panel from '../../components/Panel.svelte';
  import { savedOnLeaving } from '../../core/drafts.ts';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { number, percent } from '../../core/wording.ts';
  import SpectrumPlot from './SpectrumPlot.svelte';

  const session = getSession<'sort'>();
  const { commands } = session;

  /** Those with units can also be one number for all. */
  const MEASURES: [Exclude<keyof CountColumns, 'sample'>, string, string[]][] = [
    ['volume', 'Sampled volume', ['m³', 'L', 'mL']],
    ['fraction', 'Subsample', ['one in', 'fraction']],
    ['pixel', 'Pixel size', ['mm', 'µm', 'mm or µm']],
    ['area', 'Area in pixels', []],
    ['major', 'Major axis in pixels', []],
    ['minor', 'Minor axis in pixels', []],
  ];

  const SHOWN_NOTES = 10;

  const stamp = $derived(JSON.stringify(session.overview.settings.countColumns));
  const names = new Query(commands.listColumns);
  const chosen = new Query(commands.countColumns, () => stamp);
  const preview = new Query(commands.previewCounts, () => [stamp, session.time]);

  const choose = (part: Partial<CountColumns>) =>
    session.run(() => commands.configure({ countColumns: { ...chosen.value!, ...part } }));
  const amount = (value: number) =>
    Number.isFinite(value) ? value.toLocaleString('en', { maximumSignificantDigits: 3 }) : '';
</script>

{#snippet options(none: string)}
  <option value="">{none}</option>
  {#each names.value ?? [] as name (name)}<option>{name}</option>{/each}
{/snippet}

<Panel title="Counts by sample" wide>
  {#if chosen.value && names.answered}
    {const columns = $derived(chosen.value)}
    <div class="columns">
      <label class="field">
        Sample
        <select bind:value={() => columns.sample, (sample) => choose({ sample })}>
          {@render options('Each folder or zip dropped')}
        </select>
      </label>
      {#each MEASURES as [measure, name, units] (measure)}
        {const { column, constant, unit } = $derived(columns[measure])}
        {const set = (part: Partial<Measure>) => choose({ [measure]: { column, constant, unit, ...part } })}
        <div class="field">
          {name}
          <div class="measure">
            <select aria-label={name} bind:value={() => column, (column) => set({ column })}>
              {@render options('No column')}
            </select>
            {#if units.length > 0}
              {#if !column}
                <input
                  type="number"
                  min="0"
                  step="any"
                  aria-label="{name}, for all"
                  placeholder="for all"
                  value={constant}
                  {@attach savedOnLeaving(session, (typed) => {
                    const given = { column, unit, constant: typed ? Number(typed) : undefined };
                    return ['configure', { countColumns: { ...columns, [measure]: given } }];
                  })}
                />
              {/if}
              <select aria-label="{name}: unit" class="unit" bind:value={() => unit, (unit) => set({ unit })}>
                {#each units as option (option)}<option>{option}</option>{/each}
              </select>
            {/if}
          </div>
        </div>
      {/each}
    </div>
  {/if}
  {#if preview.value}
    {const { rows, total, spectrum, notes } = $derived(preview.value)}
    <div class="table">
      <DataTable
        label="Counts"
        headings={['Sample', 'Label', 'Count', 'Unseen', 'Per m³', 'mm³ per m³']}
        rows={rows.map((row) => ({
          name: row.sample,
          cells: [
            row.label,
            number(row.count),
            row.count ? percent(row.unseen, row.count) : '',
            amount(row.concentration),
            amount(row.biovolume),
          ],
        }))}
      />
    </div>
    {#if total > rows.length}<p class="muted">The first {rows.length} of {number(total)} rows.</p>{/if}
    {#if notes.length > 0}
      <ul aria-label="Notes on the samples">
        {#each notes.slice(0, SHOWN_NOTES) as note (note)}<li>{note}</li>{/each}
        {#if notes.length > SHOWN_NOTES}<li>And {number(notes.length - SHOWN_NOTES)} more.</li>{/if}
      </ul>
    {/if}
    {#if spectrum.length > 1}
      <h2>Size spectrum, as the mean of the samples</h2>
      <SpectrumPlot points={spectrum} />
    {:else}
      <p class="muted">
        Concentrations need the volume and the subsample. Biovolume and the size spectrum also need the pixel size, and
        the area or both axes.
      </p>
    {/if}
  {/if}
  <div class="row">
    <Download name="counts.csv" main make={commands.exportCounts}>Download the counts</Download>
    <a href="#{session.path('samples')}">Edit the samples</a>
    <a href="#{session.path('export')}">Other exports</a>
  </div>
</Panel>

<style>
  .columns {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(100%, 300px), 1fr));
    gap: 10px 16px;
    font-size: 0.9rem;
  }
  .measure {
    display: flex;
    gap: 6px;
  }
  .measure > * {
    flex: 1;
    width: 0;
  }
  .measure .unit {
    flex: 0 0 8em;
  }
  .table {
    display: grid;
    max-height: 240px;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr);
  }
</style>
