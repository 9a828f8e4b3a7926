import { IFCB_OBJECT } from '../../import/instruments.ts';
import type { Sort } from '../parts.ts';
import { FRAME_VOLUME, IMAGED_VOLUME } from './measures.ts';

export type Instrument = 'IFCB' | 'PlanktoScope' | 'UVP' | 'ZooScan' | 'FlowCam';

const NAMED: Instrument[] = ['IFCB', 'PlanktoScope', 'UVP', 'ZooScan', 'FlowCam'];
/** A column that only that instrument writes. */
const TELLING: [column: string, Instrument][] = [
  [FRAME_VOLUME, 'UVP'],
  [IMAGED_VOLUME, 'PlanktoScope'],
  ['process_particle_pixel_size_mm', 'ZooScan'],
];

/** For each object, by its id, its `acq_instrument` or its other columns. Plain images have none. */
export async function instrumentsOf(
  { metadata }: Sort<'metadata'>,
  ids: string[],
): Promise<(Instrument | undefined)[]> {
  const stated = await metadata.column('acq_instrument');
  const named = (cell: string) => NAMED.find((name) => cell.toLowerCase().includes(name.toLowerCase()));
  const byCell = new Map(Array.from(new Set(stated.values()), (cell) => [cell, named(cell)]));
  const instruments = ids.map((id) => (IFCB_OBJECT.test(id) ? 'IFCB' : byCell.get(stated.get(id) ?? '')));
  for (const [name, instrument] of TELLING) {
    const column = await metadata.column(name);
    if (column.size > 0) ids.forEach((id, i) => (instruments[i] ??= column.get(id) ? instrument : undefined));
  }
  return instruments;
}
