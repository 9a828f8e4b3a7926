import { chunk } from 'es-toolkit';
import { readNumbers } from '../../../formats/numbers.ts';
import { sphereVolume, spheroidVolume } from '../../../sorting/counts/biovolume.ts';
import type { CountColumns } from '../../../storage/schema.ts';
import type { Sort } from '../parts.ts';
import type { Members } from '../samples/members.ts';
import type { Instrument } from './instruments.ts';
import { lengthUnits, measure } from './measures.ts';

export type Sizing = Sort<'images' | 'jobs' | 'machine' | 'metadata'>;

/** An IFCB object's volume in pixels cubed, as its own tools give it. */
export const GIVEN_VOLUME = 'object_biovolume';
/** What Baleen measured, in pixels squared and cubed. */
export const OUTLINE = { area: 'outline_area', volume: 'outline_volume' };

const MEASURED_AT_ONCE = 5000;

/** Where an object's volume comes from. */
export type SizeSource = 'axes' | 'area' | 'given volume' | 'outline volume' | 'outline area';

export interface Sizes {
  /** In cubic millimetres, or NaN. */
  biovolumes: Float64Array;
  /** The millimetres in one unit of each object's sizes. */
  units: Float64Array;
  sources: (SizeSource | undefined)[];
}

async function numbersIn({ metadata }: Sort<'metadata'>, name: string, ids: string[]): Promise<Float64Array> {
  const column = await metadata.column(name);
  return readNumbers(ids.map((id) => column.get(id)));
}

/** Measures those of these objects that have not been, and keeps that among their columns. */
async function measureOutlines(parts: Sizing, { files, ids }: Members, objects: number[]): Promise<void> {
  const { images, jobs, machine, metadata } = parts;
  async function unmeasured(): Promise<number[]> {
    const measured = await metadata.column(OUTLINE.area);
    return objects.filter((object) => !measured.has(ids[object]));
  }
  if ((await unmeasured()).length === 0) return;
  await jobs.run('measure', async (job) => {
    job.describe('The sizes of the IFCB’s images');
    const batches = chunk(await unmeasured(), MEASURED_AT_ONCE);
    async function measureBatch(batch: number[]): Promise<void> {
      const sizes = await Promise.all(
        batch.map(async (object) => machine.outlineSize(await images.picture(files[object].image))),
      );
      const columns = new Map([
        [OUTLINE.area, sizes.map(({ area }) => String(area))],
        [OUTLINE.volume, sizes.map(({ volume }) => volume.toFixed(1))],
      ]);
      await metadata.add({ ids: batch.map((object) => ids[object]), columns });
    }
    await job.each(batches, 1, measureBatch, ({ length }) => length);
  });
}

export async function sizesOf(
  parts: Sizing,
  members: Members,
  instruments: (Instrument | undefined)[],
  columns: CountColumns,
): Promise<Sizes> {
  const { ids } = members;
  const isSphere = columns.shape === 'sphere';
  const units = await lengthUnits(parts, ids, columns.pixel);
  const biovolumes = new Float64Array(ids.length).fill(NaN);
  const sources = Array<SizeSource | undefined>(ids.length);
  /** Fills in the objects that have no volume yet. */
  function take(source: SizeSource, cubedOf: (object: number) => number): void {
    for (let object = 0; object < ids.length; object++) {
      const cubed = sources[object] ? NaN : cubedOf(object);
      if (!(cubed >= 0)) continue;
      biovolumes[object] = units[object] > 0 ? cubed * units[object] ** 3 : NaN;
      sources[object] = source;
    }
  }

  const isIfcb = (object: number) => instruments[object] === 'IFCB';
  if (!isSphere) {
    const major = await measure(parts, ids, 'major', columns.major);
    const minor = await measure(parts, ids, 'minor', columns.minor);
    take('axes', (i) => (major[i] > 0 && minor[i] > 0 ? spheroidVolume(major[i], minor[i]) : NaN));
    const given = await numbersIn(parts, GIVEN_VOLUME, ids);
    take('given volume', (i) => (isIfcb(i) ? given[i] : NaN));
  }
  const area = await measure(parts, ids, 'area', columns.area);
  take('area', (i) => sphereVolume(area[i]));

  const bare = [...ids.keys()].filter((object) => isIfcb(object) && !sources[object]);
  if (bare.length > 0) {
    await measureOutlines(parts, members, bare);
    const measured = await numbersIn(parts, isSphere ? OUTLINE.area : OUTLINE.volume, ids);
    take(isSphere ? 'outline area' : 'outline volume', (i) => (isSphere ? sphereVolume(measured[i]) : measured[i]));
  }
  return { biovolumes, units, sources };
}
