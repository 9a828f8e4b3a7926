<script lang="ts">
  import type { SvelteSet } from 'svelte/reactivity';
  import type { Sample } from '../../../project/sort/samples/listing.ts';
  import { number } from '../../core/wording.ts';
  import { FIELDS, isText, sampleName, shownValue, shownVolume } from './sample-fields.ts';

  interface Props {
    samples: Sample[];
    mostRows: number;
    ticked: SvelteSet<string>;
    onopen: (sample: Sample) => void;
  }

  let { samples, mostRows, ticked, onopen }: Props = $props();
  const areAllTicked = $derived(samples.length > 0 && samples.every(({ name }) => ticked.has(name)));
  let lastTicked: string | undefined;

  function tick(some: Sample[], isTicked: boolean) {
    for (const { name } of some) {
      if (isTicked) ticked.add(name);
      else ticked.delete(name);
    }
  }

  /** With Shift, it covers every row from the one that was ticked before. */
  function tickRow(row: number, { shiftKey }: MouseEvent) {
    const before = samples.findIndex(({ name }) => name === lastTicked);
    const start = shiftKey && before >= 0 ? before : row;
    lastTicked = samples[row].name;
    tick(samples.slice(Math.min(start, row), Math.max(start, row) + 1), !ticked.has(lastTicked));
  }
</script>

<div>
  <table aria-label="Samples">
    <thead>
      <tr>
        <th class="tick">
          <label>
            <input
              type="checkbox"
              aria-label="All samples"
              bind:checked={() => areAllTicked, (isTicked) => tick(samples, isTicked)}
            />
          </label>
        </th>
        <th class="text">Sample</th>
        <th>Objects</th>
        {#each FIELDS as [field, name] (field)}<th class={{ text: isText(field) }}>
            {field === 'volume' ? 'Volume' : name}
          </th>{/each}
      </tr>
    </thead>
    <tbody>
      {#each samples.slice(0, mostRows) as sample, row (sample.name)}
        <tr class={{ ticked: ticked.has(sample.name) }}>
          <td class="tick">
            <label>
              <input
                type="checkbox"
                aria-label="Select {sampleName(sample)}"
                checked={ticked.has(sample.name)}
                onclick={(event) => tickRow(row, event)}
              />
            </label>
          </td>
          <th scope="row" class="text">
            <button class="plain" onclick={() => onopen(sample)}>{sampleName(sample)}</button>
          </th>
          <td>{number(sample.objects)}</td>
          {#each FIELDS as [field] (field)}
            <td class={{ text: isText(field), typed: field in sample.typed }}>
              {#if field === 'volume' && sample.volume}{shownVolume(sample.volume)}
              {:else if sample[field] !== undefined}{shownValue(sample[field])}
              {:else if sample.doubts[field]}<i class="muted" title={sample.doubts[field]}>unclear</i>
              {:else}<span class="muted">–</span>{/if}
            </td>
          {/each}
        </tr>
      {/each}
    </tbody>
  </table>
</div>

<style>
  div {
    flex: 1;
    min-height: 84px;
    overflow: auto;
    border-top: 1px solid var(--line);
    font-size: 0.9rem;
  }
  table {
    width: 100%;
    border-spacing: 0;
    font-variant-numeric: tabular-nums;
  }
  th,
  td {
    padding: 0 10px;
    border-bottom: 1px solid var(--line);
    font-weight: 400;
    text-align: end;
    white-space: nowrap;
  }
  tr > :last-child {
    padding-right: var(--gutter);
  }
  thead th {
    position: sticky;
    top: 0;
    padding-block: 4px;
    line-height: 1.2;
    white-space: normal;
    background: var(--surface);
    color: var(--muted);
  }
  tbody tr:hover,
  .ticked {
    background: var(--accent-soft);
  }
  .text {
    text-align: start;
  }
  .typed {
    font-weight: 650;
  }
  .tick {
    width: var(--control);
    padding: 0 0 0 calc(var(--gutter) / 2);
  }
  label {
    display: grid;
    place-items: center;
    width: var(--control);
    height: var(--control);
  }
  button {
    width: 100%;
    min-height: var(--control);
    color: var(--accent);
    outline-offset: -2px;
  }
  button:hover {
    text-decoration: underline;
  }
</style>
