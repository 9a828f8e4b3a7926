import { hasStretch, newStretches, type Stretch } from '../../images/stretch.ts';
import type { CommonSettings } from '../core/settings.ts';
import type { Importing } from './parts.ts';
import type { Incoming } from './queue.ts';
import { readFiles, type Read, type Reading } from './reading.ts';

const SAMPLE_SIZE = 48;

export function stretchesOf(settings: CommonSettings): Stretch[] {
  const { stretch, stretches = [] } = settings.current;
  return stretch ? [{ low: stretch[0], high: stretch[1] }, ...stretches] : stretches;
}

function evenSample<Item>(items: Item[], most: number): Item[] {
  const step = Math.ceil(items.length / most);
  return items.filter((_, i) => i % step === 0);
}

async function rangesOf({ machine }: Importing<'machine'>, readings: Reading[]): Promise<Stretch[]> {
  const deep = readings.filter((reading): reading is Read => 'header' in reading && !!reading.header.deep);
  // An image that cannot be decoded is reported when it is converted.
  const ranges = await Promise.all(deep.map(({ bytes, header }) => machine.rangeOf(bytes, header).catch(() => [])));
  return ranges.flat();
}

async function sampleRanges(parts: Importing<'machine'>, files: Incoming[]): Promise<Stretch[]> {
  const sample = evenSample(files, SAMPLE_SIZE);
  const ranges: Stretch[] = [];
  for (const file of sample) {
    const pages = evenSample(await readFiles([file]), Math.ceil(SAMPLE_SIZE / sample.length));
    ranges.push(...(await rangesOf(parts, pages)));
  }
  return ranges;
}

/**
 * Gives a function that sees to it that the project has a stretch for each deep image of a bundle. A new stretch also
 * goes by a sample of all the `files`, so that it will suit the bundles to come.
 */
export function stretchFinder(
  parts: Importing<'machine' | 'settings'>,
  files: Incoming[],
): (bundle: Reading[]) => Promise<void> {
  let sample: Stretch[] | undefined;
  return async (bundle) => {
    const known = stretchesOf(parts.settings);
    const ranges = await rangesOf(parts, bundle);
    if (ranges.every((range) => hasStretch(range, known))) return;
    sample ??= await sampleRanges(parts, files);
    const added = newStretches([...ranges, ...sample], known);
    await parts.settings.change({ stretches: [...(parts.settings.current.stretches ?? []), ...added] });
  };
}
