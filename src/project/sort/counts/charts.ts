import { groups, range, sort } from 'd3-array';
import { uniq } from 'es-toolkit';
import { writeCsv, type Cell } from '../../../formats/csv.ts';
import { sixDigits } from '../../../formats/numbers.ts';
import { diameterOf } from '../../../sorting/counts/biovolume.ts';
import { pooled, type Amount } from '../../../sorting/counts/pooling.ts';
import { regrouped, tallyBy, type Quantity, type Stratum, type Tallies } from '../../../sorting/counts/tallies.ts';
import type { Sort } from '../parts.ts';
import { QUANTITY_HEADINGS } from './counting.ts';
import { correctedByAudit, kindReader, tallyKinds, UNSORTED_LABEL, type Kind } from './kinds.ts';
import { taxaOf, type ResultsView } from './selection.ts';
import { takeCensus, type Weighing } from './weighing.ts';

type Charting = Weighing & Sort<'taxonomy'>;

export type ChartName = 'composition' | 'profile' | 'series' | 'spectrum';

/** Some strata that are shown as one: a sample, a depth or a date. */
interface Pool {
  /** What it is, in the columns of the chart's data. */
  cells: Cell[];
  places: number[];
}

export interface ChartRow {
  cells: Cell[];
  /** For each of the taxa that are shown. */
  amounts: Amount[];
}

const MOST_COLOURS = 6;
const OTHERS = 'All others';
/** More bars than this cannot be told apart. */
const MOST_BARS = 60;

const HEADINGS: Record<ChartName, string[]> = {
  composition: ['sample'],
  profile: ['depth_min_m', 'depth_max_m'],
  series: ['date'],
  spectrum: ['diameter_mm', 'volume_min_mm3'],
};

/** A stratum with an unknown cell is in no pool. */
function poolsBy(strata: Stratum[], places: number[], cellsOf: (stratum: Stratum) => (Cell | undefined)[]): Pool[] {
  const known = places.filter((place) => !cellsOf(strata[place]).includes(undefined));
  return groups(known, (place) => JSON.stringify(cellsOf(strata[place]))).map(([, own]) => ({
    cells: cellsOf(strata[own[0]]) as Cell[],
    places: own,
  }));
}

async function select(parts: Charting, view: ResultsView) {
  const census = await takeCensus(parts);
  const { strata } = census;
  const { state } = parts.journal;
  const kinds = tallyKinds(state, census);
  const corrected = view.isValidatedOnly ? undefined : correctedByAudit(state, kinds);
  const present = [
    ...kinds.flatMap((own) => Array.from(own.keys(), ({ title }) => title)),
    ...(corrected ?? []).flatMap((own) => [...own.keys()]),
  ];
  const { taxonOf, levels, unknown } = taxaOf(parts, uniq(present), view);
  const taxonOfKind = ({ title, status }: Kind) =>
    view.isValidatedOnly && status !== 'validated' ? undefined : taxonOf(title);
  const tallies = regrouped(kinds, taxonOfKind);

  const has = (quantity: Quantity) => (place: number) =>
    quantity === 'count' ||
    (!strata[place].lacking &&
      (quantity === 'concentration' ||
        (strata[place].isSized && [...tallies[place].values()].every(({ biovolume }) => biovolume >= 0))));
  const allGroups = sort(uniq(strata.flatMap(({ group }) => group ?? [])));
  const group = allGroups.find((name) => name === view.group);
  const inGroup = range(strata.length).filter((place) => !group || strata[place].group === group);
  const quantities = (['count', 'concentration', 'biovolume'] as const).filter((own) => inGroup.some(has(own)));
  const quantity = [view.quantity, 'concentration' as const].find((own) => own && quantities.includes(own)) ?? 'count';
  const places = inGroup.filter(has(quantity));

  const overall = pooled(strata, places, tallies, quantity);
  const correctedTallies = corrected && regrouped(corrected, taxonOf);
  const found = uniq(
    [tallies, correctedTallies ?? []].flatMap((own) => places.flatMap((place) => [...(own.at(place)?.keys() ?? [])])),
  );
  const taxa = sort(
    found,
    (taxon) => taxon === UNSORTED_LABEL,
    (taxon) => -overall(taxon).value,
  );
  const pools = {
    composition: poolsBy(strata, places, ({ sample }) => [sample]),
    profile: sort(
      poolsBy(strata, places, ({ minDepth, maxDepth }) => [minDepth ?? maxDepth, maxDepth ?? minDepth]),
      ({ cells: [top, bottom] }) => Number(top) + Number(bottom),
    ),
    series: sort(
      poolsBy(strata, places, ({ date }) => [date?.split('/')[0]]),
      ({ cells: [date] }) => date,
    ),
  };

  /** `keyOf` gives the curve that a taxon belongs to. */
  function rowsOf(chart: ChartName, keys: string[], keyOf: (taxon: string) => string | undefined): ChartRow[] {
    if (chart === 'spectrum') return spectrumOf(keys, keyOf);
    const byKey = regrouped(tallies, keyOf);
    return pools[chart].map(({ cells, places: own }) => ({
      cells,
      amounts: keys.map(pooled(strata, own, byKey, quantity)),
    }));
  }

  /** The normalised biovolume size spectrum, in octaves of volume. */
  function spectrumOf(keys: string[], keyOf: (taxon: string) => string | undefined): ChartRow[] {
    const sized = inGroup.filter(has('biovolume'));
    if (sized.length === 0) return [];
    const kindOf = kindReader(state);
    const octaves = new Set<number>();
    const isCounted = new Set(sized);
    const byOctave: Tallies<string> = tallyBy(census, (object) => {
      const taxon = taxonOfKind(kindOf(census.images[object]));
      const key = taxon && keyOf(taxon);
      const octave = Math.floor(Math.log2(census.biovolumes[object]));
      if (key === undefined || !Number.isFinite(octave) || !isCounted.has(census.places[object])) return;
      octaves.add(octave);
      return `${octave} ${key}`;
    });
    const amountOf = pooled(strata, sized, byOctave, 'biovolume');
    return sort(octaves).map((octave) => ({
      cells: [diameterOf(2 ** (octave + 0.5)), 2 ** octave],
      amounts: keys.map((key) => ({ value: amountOf(`${octave} ${key}`).value / 2 ** octave, low: NaN, high: NaN })),
    }));
  }

  const sampleNames = (some: number[]) => uniq(some.map((place) => strata[place].sample));
  const shownSamples = new Set(sampleNames(places));
  const leftOut = sampleNames(inGroup).filter((sample) => !shownSamples.has(sample));
  const counts = pooled(strata, places, tallies, 'count');
  const correctedOverall = correctedTallies && pooled(strata, places, correctedTallies, quantity);
  const totals = taxa.map((taxon) => ({
    taxon,
    count: counts(taxon).value,
    ...overall(taxon),
    corrected: correctedOverall?.(taxon).value,
  }));
  const choices = { quantities, levels, groups: allGroups };
  return { quantity, group, taxa, totals, rowsOf, choices, samples: shownSamples.size, leftOut, unknown };
}

export type Results = Awaited<ReturnType<typeof chartResults>>;

export async function chartResults(parts: Charting, view: ResultsView = {}) {
  const { taxa, rowsOf, ...summary } = await select(parts, view);
  const named = taxa.filter((taxon) => taxon !== UNSORTED_LABEL);
  const coloured = named.slice(0, MOST_COLOURS);
  const unsorted = taxa.includes(UNSORTED_LABEL) ? [UNSORTED_LABEL] : [];
  // A label cannot hold a tab, so this key is no taxon's.
  const others = named.length > coloured.length ? [`\t${OTHERS}`] : [];
  const stacked = [...coloured, ...others, ...unsorted];
  const stackOf = (taxon: string) => (stacked.includes(taxon) ? taxon : others[0]);

  const taxon = taxa.find((own) => own === view.taxon);
  const curves = taxon ? [taxon] : coloured.length > 0 ? coloured : unsorted;
  const curveOf = (own: string) => (curves.includes(own) ? own : undefined);
  const whole = taxon ?? 'All together';
  const bars = rowsOf('composition', stacked, stackOf);
  return {
    ...summary,
    taxon,
    composition: {
      names: stacked.map((name) => name.trim()),
      coloured: coloured.length,
      rows: bars.slice(0, MOST_BARS),
    },
    profile: { names: curves, rows: rowsOf('profile', curves, curveOf) },
    series: { names: curves, rows: rowsOf('series', curves, curveOf) },
    spectrum: {
      names: [whole],
      rows: rowsOf('spectrum', [whole], (own) => (!taxon || own === taxon ? whole : undefined)),
    },
  };
}

/** A chart's data, with every taxon and sample, also those that it does not draw apart. */
export async function exportChart(parts: Charting, chart: ChartName, view: ResultsView): Promise<Blob> {
  const { taxa, rowsOf, quantity } = await select(parts, view);
  const keys = chart !== 'composition' && taxa.includes(view.taxon!) ? [view.taxon!] : taxa;
  const hasInterval = chart !== 'spectrum' && quantity === 'concentration';
  const batches = rowsOf(chart, keys, (taxon) => taxon).map(({ cells, amounts }) =>
    amounts.map(({ value, low, high }, place) => [
      ...cells.map((cell) => (typeof cell === 'number' ? sixDigits(cell) : cell)),
      keys[place],
      chart !== 'spectrum' && quantity === 'count' ? value : sixDigits(value),
      ...(hasInterval ? [sixDigits(low), sixDigits(high)] : []),
    ]),
  );
  const unit = chart === 'spectrum' ? 'normalised_biovolume_per_m3' : QUANTITY_HEADINGS[quantity];
  const header = [
    ...HEADINGS[chart],
    'taxon',
    unit,
    ...(hasInterval ? ['concentration_low', 'concentration_high'] : []),
  ];
  return writeCsv(header, batches, 'spreadsheet');
}
