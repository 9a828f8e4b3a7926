import { rollup } from 'd3-array';
import { attempt, omit } from 'es-toolkit';
import { readCoordinate, type Axis } from '../../../formats/coordinates.ts';
import { dateReader } from '../../../formats/dates.ts';
import { combine, type Doubts, type SampleDetails, type SampleField } from '../../../sorting/record/samples.ts';
import { countColumns } from '../counts/measures.ts';
import type { Sort } from '../parts.ts';
import { cellsBySample, numbersBySample } from './cells.ts';
import { importedEffort, type Effort } from './effort.ts';
import { membersOf, type Members } from './members.ts';

export type Sampling = Sort<'images' | 'journal' | 'metadata' | 'settings'>;

/** Its details are those that were typed, and else those of a table of samples or of its objects. */
export interface Sample extends SampleDetails {
  name: string;
  objects: number;
  typed: SampleDetails;
  imported: SampleDetails;
  doubts: Doubts;
}

/** EcoTaxa's columns come first. An IFCB bin gives its date in the same one. */
export const COLUMNS = {
  group: ['sample_cruise', 'cruise'],
  date: ['object_date', 'sample_date', 'date'],
  latitude: ['object_lat', 'sample_lat', 'latitude', 'lat'],
  longitude: ['object_lon', 'sample_long', 'longitude', 'lon'],
  minDepth: ['object_depth_min', 'sample_depth_min', 'depth_min', 'depth'],
  maxDepth: ['object_depth_max', 'sample_depth_max', 'depth_max', 'depth'],
};

function lenientDateReader(cells: string[]): (cell: string) => string {
  const read = dateReader(cells);
  return (cell) => {
    try {
      return read(cell).date;
    } catch {
      return '';
    }
  };
}

/** A UVP writes degrees, minutes and seconds. */
async function coordinatesBySample(parts: Sampling, members: Members, axis: Axis): Promise<Map<string, number[]>> {
  const read = (cell: string) => attempt(() => readCoordinate(cell, axis))[1] ?? NaN;
  const cells = await cellsBySample(parts, members, COLUMNS[axis]);
  return new Map(Array.from(cells, ([sample, own]) => [sample, own.map(read)]));
}

/** By sample, its objects' different values. A sample in which none is known has none. */
function valuesBySample({ samples }: Members, values: Float64Array): Map<string, number[]> {
  const distinct = rollup(
    values.keys(),
    (objects) => [...new Set(objects.map((i) => values[i]))],
    (i) => samples[i],
  );
  return new Map([...distinct].filter(([, own]) => !own.every(Number.isNaN)));
}

/** In order of their names, with numbers in order of size. */
export async function samplesOf(parts: Sampling, members: Members, effort: Effort): Promise<Sample[]> {
  const groups = await cellsBySample(parts, members, COLUMNS.group);
  const dates = await cellsBySample(parts, members, COLUMNS.date);
  const readDate = lenientDateReader([...dates.values()].flat());
  const latitudes = await coordinatesBySample(parts, members, 'latitude');
  const longitudes = await coordinatesBySample(parts, members, 'longitude');
  const minDepths = await numbersBySample(parts, members, COLUMNS.minDepth);
  const maxDepths = await numbersBySample(parts, members, COLUMNS.maxDepth);
  const volumes = valuesBySample(members, effort.volumes);
  const fractions = valuesBySample(members, effort.fractions);
  const sizes = rollup(
    members.samples,
    ({ length }) => length,
    (name) => name,
  );

  const samples = Array.from(sizes, ([name, objects]): Sample => {
    const ofObjects = combine({
      group: groups.get(name) ?? [],
      date: dates.get(name)?.map(readDate) ?? [],
      latitude: latitudes.get(name) ?? [],
      longitude: longitudes.get(name) ?? [],
      minDepth: minDepths.get(name) ?? [],
      maxDepth: maxDepths.get(name) ?? [],
      volume: volumes.get(name) ?? [],
      subsample: fractions.get(name)?.map((fraction) => 1 / fraction) ?? [],
    });
    const tabled = effort.tabled.get(name)?.details ?? {};
    const imported = { ...ofObjects.details, ...tabled };
    const doubts = omit(ofObjects.doubts, Object.keys(tabled) as SampleField[]);
    const typed = parts.journal.state.sampleDetails.get(name) ?? {};
    return { ...imported, ...typed, name, objects, typed, imported, doubts };
  });
  const collator = new Intl.Collator('en', { numeric: true });
  return samples.sort((a, b) => collator.compare(a.name, b.name));
}

export async function listSamples(parts: Sampling): Promise<Sample[]> {
  const columns = await countColumns(parts);
  const members = await membersOf(parts, columns.sample);
  return samplesOf(parts, members, await importedEffort(parts, members, columns));
}
