import type { Weighed } from '../../../sorting/counts/tallies.ts';
import type { CountColumns, Measured } from '../../../storage/schema.ts';
import type { Sort } from '../parts.ts';
import { imagesAll, type Effort } from '../samples/effort.ts';
import type { Members } from '../samples/members.ts';
import type { Instrument } from './instruments.ts';
import { columnsFor, IFCB_PIXEL } from './measures.ts';
import { GIVEN_VOLUME, OUTLINE, type Sizes, type SizeSource } from './sizes.ts';

/** The formula for one instrument, with the project's own columns and one object's values. */
export interface WorkedExample {
  instrument?: Instrument;
  id: string;
  sample: string;
  size?: SizeSource;
  steps: { name: string; formula: string; value: string }[];
}

/** The values are those that the counts use, so the example cannot differ from them. */
interface Figures extends Weighed {
  columns: CountColumns;
  members: Members;
  effort: Effort;
  sizes: Sizes;
}

const MISSING = 'missing';
const shown = (value: number, unit = '') =>
  Number.isFinite(value) ? `${value.toLocaleString('en', { maximumSignificantDigits: 4 })} ${unit}`.trim() : MISSING;

async function workedExample(
  parts: Sort<'metadata' | 'journal'>,
  figures: Figures,
  object: number,
): Promise<WorkedExample> {
  const { columns, members, effort, sizes, weights, strata, places } = figures;
  const id = members.ids[object];
  const { sample, isBin, minDepth, maxDepth } = strata[places[object]];
  const [cells] = await parts.metadata.rows([id], await parts.metadata.names());
  const withCell = (column: string) => `${column} (${cells.get(column) || MISSING})`;
  const instrument = effort.instruments[object];

  function fromColumns(quantity: Measured): string | undefined {
    const chosen = columns[quantity];
    if (!chosen.column && chosen.constant !== undefined) return 'Typed for all';
    const found = columnsFor(quantity, chosen).find(({ column }) => cells.get(column));
    if (!found) return;
    const ratio = found.over ? `${withCell(found.column)} / ${withCell(found.over)}` : withCell(found.column);
    if (found.unit === 'one in') return found.over ? `1 / (${ratio})` : `1 / ${ratio}`;
    return ['', 'fraction'].includes(found.unit) ? ratio : `${ratio}, in ${found.unit.replace('per', 'pixels per')}`;
  }

  function fromSample(field: 'volume' | 'subsample'): string | undefined {
    if (parts.journal.state.sampleDetails.get(sample)?.[field]) return 'Typed for the sample';
    if (!effort.tabled.get(sample)?.details[field]) return;
    return isBin && field === 'volume'
      ? `The table of samples, from ${minDepth} to ${maxDepth} m`
      : 'The table of samples';
  }

  const share = effort.shares.get(sample);
  const fraction =
    fromSample('subsample') ??
    (share && `${share.formula} = ${share.worked}`) ??
    fromColumns('fraction') ??
    (imagesAll(instrument) ? 'All of the volume is imaged' : undefined);
  const pixel =
    fromColumns('pixel') ?? (sizes.units[object] === IFCB_PIXEL ? 'An IFCB’s usual 3.4 pixels per µm' : undefined);
  const shapes = {
    axes: `π/6 × ${fromColumns('major')} × ${fromColumns('minor')}² × unit³`,
    area: `π/6 × (4/π × ${fromColumns('area')})^1.5 × unit³`,
    'given volume': `${withCell(GIVEN_VOLUME)} × unit³`,
    'outline volume': `${withCell(OUTLINE.volume)}, measured in the image, × unit³`,
    'outline area': `π/6 × (4/π × ${withCell(OUTLINE.area)})^1.5 × unit³`,
  };
  const source = sizes.sources[object];
  const isApplied = sizes.units[object] === 1e-3 && cells.get('process_pixel_applied');
  const steps = [
    ['Volume', fromSample('volume') ?? fromColumns('volume'), shown(effort.volumes[object], 'm³')],
    ['Imaged share', fraction, shown(effort.fractions[object])],
    ['It stands for', '1 / (volume × imaged share)', shown(weights[object], 'per m³')],
    [
      'Unit of size',
      isApplied ? `${withCell('process_pixel_applied')}: sizes are in µm` : pixel,
      shown(1000 * sizes.units[object], 'µm'),
    ],
    ['Its biovolume', source && shapes[source], shown(sizes.biovolumes[object], 'mm³')],
  ];
  return {
    instrument,
    id,
    sample,
    size: source,
    steps: steps.map(([name, formula = 'No column', value]) => ({ name: name!, formula, value: value! })),
  };
}

/** For each instrument, its first object that has a weight, or else its first. */
export async function workedExamples(parts: Sort<'metadata' | 'journal'>, figures: Figures): Promise<WorkedExample[]> {
  const { effort, weights } = figures;
  const chosen = new Map<Instrument | undefined, number>();
  effort.instruments.forEach((instrument, object) => {
    const earlier = chosen.get(instrument);
    if (earlier === undefined || (Number.isNaN(weights[earlier]) && weights[object] > 0))
      chosen.set(instrument, object);
  });
  const examples = [];
  for (const object of chosen.values()) examples.push(await workedExample(parts, figures, object));
  return examples;
}
