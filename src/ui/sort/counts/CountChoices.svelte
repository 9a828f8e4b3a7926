<script lang="ts">
  import type { CountColumns, Measure, Measured } from '../../../storage/schema.ts';
  import { savedOnLeaving } from '../../core/drafts.ts';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';

  let { columns, hasBins }: { columns: CountColumns; hasBins: boolean } = $props();
  const session = getSession<'sort'>();

  /** Those with units can also be one number for all. */
  const MEASURES: [Measured, string, string[]][] = [
    ['volume', 'Sampled volume', ['m³', 'L', 'mL']],
    ['fraction', 'Subsample', ['one in', 'fraction']],
    ['pixel', 'Pixel size', ['mm', 'µm', 'mm or µm', 'per µm']],
    ['area', 'Area in pixels', []],
    ['major', 'Major axis in pixels', []],
    ['minor', 'Minor axis in pixels', []],
  ];
  /** It is one frame's volume, and never the sample's. */
  const FRAME_VOLUME = 'acq_volimage';

  const names = new Query(session.commands.listColumns);
  const choose = (part: Partial<CountColumns>) =>
    session.run((commands) => commands.configure({ countColumns: { ...columns, ...part } }));
</script>

{#snippet options(none: string, barred?: string)}
  <option value="">{none}</option>
  {#each names.value ?? [] as name (name)}<option disabled={name === barred}>{name}</option>{/each}
{/snippet}

{#if names.answered}
  <div class="columns">
    <label for="sample-column">Sample</label>
    <select id="sample-column" bind:value={() => columns.sample, (sample) => choose({ sample })}>
      {@render options('Each folder or zip dropped')}
    </select>
    {#each MEASURES as [measure, name, units] (measure)}
      {const { column, over = '', constant, unit } = $derived(columns[measure])}
      {const set = (part: Partial<Measure>) => choose({ [measure]: { ...columns[measure], ...part } })}
      <span>{name}</span>
      <div class="measure">
        <select aria-label={name} bind:value={() => column, (column) => set({ column, over: column ? over : '' })}>
          {@render options('No column', measure === 'volume' ? FRAME_VOLUME : undefined)}
        </select>
        {#if column}
          <select aria-label="{name}: divided by" bind:value={() => over, (over) => set({ over })}>
            <option value="">Not divided</option>
            {#each names.value ?? [] as other (other)}<option value={other}>÷ {other}</option>{/each}
          </select>
        {:else if units.length > 0}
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
        {#if units.length > 0}
          <select aria-label="{name}: unit" class="unit" bind:value={() => unit, (unit) => set({ unit })}>
            {#each units as option (option)}<option>{option}</option>{/each}
          </select>
        {/if}
      </div>
    {/each}
    <label for="shape">Shape</label>
    <select id="shape" bind:value={() => columns.shape ?? 'spheroid', (shape) => choose({ shape })}>
      <option value="spheroid">Spheroid from the axes, or an IFCB’s outline</option>
      <option value="sphere">Sphere from the area, as in EcoTaxa</option>
    </select>
    {#if names.value?.includes('sample_dilution_factor')}
      <label for="dilution">Dilution factor</label>
      <select id="dilution" bind:value={() => columns.dilution ?? 'divides', (dilution) => choose({ dilution })}>
        <option value="divides">Divides the concentration: 0.5 doubles it</option>
        <option value="multiplies">Multiplies the concentration: 2 doubles it</option>
      </select>
    {/if}
    {#if hasBins}
      <label for="binning">Depth bins</label>
      <select id="binning" bind:value={() => columns.binning ?? 'table', (binning) => choose({ binning })}>
        <option value="table">As in the table of volumes</option>
        <option value="broad">EcoPart’s broad bins: 0, 25, 50 m…</option>
        <option value="whole">One for each cast</option>
      </select>
    {/if}
  </div>
{/if}

<style>
  .columns {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    align-items: center;
    gap: 6px 12px;
    margin-top: 10px;
  }
  @media (width < 700px) {
    .columns {
      grid-template-columns: minmax(0, 1fr);
    }
  }
  .measure {
    display: flex;
    flex-wrap: wrap;
    gap: 6px;
  }
  .measure > * {
    flex: 1 1 11em;
    width: 0;
  }
  .measure .unit {
    flex: 0 0 8em;
  }
</style>
