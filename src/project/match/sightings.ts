import { group, rollup } from 'd3-array';
import { safeNames } from '../../formats/file-names.ts';
import { writeInp, writeRmark, type History } from '../../formats/mark.ts';
import { writeWildbook, type Encounter, type WildbookOptions } from '../../formats/wildbook.ts';
import { writeZip, type ZipInput } from '../../formats/zip-writer.ts';
import { readHeader } from '../../images/header.ts';
import { checkOccasions, historyOf, occasionOf, type Occasion } from '../../matching/capture-histories.ts';
import { IMAGE } from '../import/queue.ts';
import { aboutIndividual, cardMaker, encountersOf, type CropCard } from './cards.ts';
import { photoFile } from './exporting.ts';
import type { MatchProject } from './match-project.ts';

/** Every animal's photos, an unmatched photo standing for one. */
async function animalsOf(project: MatchProject) {
  const { graph } = project;
  const cards = Array.from(project.crops.values(), await cardMaker(project)).sort((a, b) =>
    a.path.localeCompare(b.path),
  );
  return Array.from(group(cards, ({ id }) => graph.of(id)).values(), (crops) => {
    const individual = graph.individualOf(crops[0].id);
    return { individual, crops, sex: individual && aboutIndividual(project, individual).sex };
  });
}

export interface HistoryOptions {
  occasions: Occasion[];
  /** The least quality that counts; 0 takes ungraded photos too. */
  quality: number;
  /** Whether a searched photo with no match is an animal that was seen once. */
  singles: boolean;
}

async function historiesOf(project: MatchProject, options: HistoryOptions) {
  const occasions = checkOccasions(options.occasions);
  function objection({ standing, date, quality = 0 }: CropCard): string | undefined {
    if (standing === 'too poor' || standing === 'not searched') return standing;
    if (standing === 'no match yet' && !options.singles) return 'not confirmed as new';
    if (quality < options.quality) return quality ? 'under the quality threshold' : 'not graded';
    return !date ? 'no date' : occasionOf(date, occasions) < 0 ? 'outside the occasions' : undefined;
  }
  const animals = await animalsOf(project);
  const histories = animals.flatMap(({ individual, crops, sex }): History[] => {
    const dates = crops.filter((crop) => !objection(crop)).map(({ date }) => date!);
    return dates.length > 0 ? [{ id: individual?.id ?? crops[0].path, history: historyOf(dates, occasions), sex }] : [];
  });
  const objections = animals.flatMap(({ crops }) => crops.flatMap((crop) => objection(crop) ?? []));
  return {
    occasions,
    histories,
    leftOut: [
      ...rollup(
        objections,
        ({ length }) => length,
        (reason) => reason,
      ),
    ],
  };
}

/** An occasion for each year that has a photo. */
export async function usualOccasions(project: MatchProject): Promise<Occasion[]> {
  const years = (await animalsOf(project)).flatMap(({ crops }) => crops.flatMap(({ date }) => date?.slice(0, 4) ?? []));
  return [...new Set(years)].sort().map((year) => ({ from: `${year}-01-01`, to: `${year}-12-31` }));
}

export async function previewHistories(project: MatchProject, options: HistoryOptions) {
  const { histories, leftOut } = await historiesOf(project, options);
  return {
    animals: histories.length,
    recaptured: histories.filter(({ history }) => /1.*1/.test(history)).length,
    leftOut,
  };
}

export async function exportHistories(
  project: MatchProject,
  options: HistoryOptions,
  format: 'mark' | 'rmark',
): Promise<Blob> {
  const { histories, occasions } = await historiesOf(project, options);
  if (histories.length === 0) throw new Error('No photo counts on any of these occasions.');
  return format === 'mark' ? writeInp(histories, occasions) : writeRmark(histories);
}

export interface WildbookChoices extends WildbookOptions {
  gps: boolean;
  /** For photos that have none of their own. */
  place: string;
  year?: number;
}

/** The table and its photos. Wildbook needs a year and a place for every encounter. */
export async function exportWildbook(project: MatchProject, choices: WildbookChoices): Promise<Blob> {
  const { gps, genus, epithet } = choices;
  if (!genus || !epithet) throw new Error('Wildbook needs the genus and the specific epithet.');
  const sightings = (await animalsOf(project)).flatMap(({ individual, crops, sex }) =>
    encountersOf(crops).map((photos) => {
      const first = <Key extends keyof CropCard>(key: Key) => photos.find((photo) => photo[key] !== undefined)?.[key];
      const { latitude, longitude } =
        (gps && photos.find((photo) => photo.latitude !== undefined && photo.longitude !== undefined)) || {};
      const encounter: Omit<Encounter, 'photos'> = {
        ...{
          date: first('date') ?? choices.year?.toString(),
          time: first('time'),
          place: first('place') || choices.place,
        },
        ...{
          latitude,
          longitude,
          credit: first('credit'),
          pigment: first('pigment'),
          sex,
          individual: individual?.id,
          aliases: individual?.aliases,
        },
        state: individual ? 'approved' : photos[0].standing === 'too poor' ? 'unidentifiable' : 'unapproved',
      };
      return { encounter, photos };
    }),
  );
  const lacking = (what: string, has: (encounter: Omit<Encounter, 'photos'>) => unknown) => {
    const { length } = sightings.filter(({ encounter }) => !has(encounter));
    if (length > 0)
      throw new Error(
        `Wildbook needs a ${what} for every encounter, and ${length} have none. Give one to use for those.`,
      );
  };
  lacking('year', ({ date }) => date);
  lacking('place', ({ place, latitude }) => place || latitude !== undefined);

  const [nameFor, names] = [safeNames(), new Map<number, string>()];
  let zip!: Blob;
  await project.jobs.runOnce('export', async (job) => {
    async function* files(): AsyncGenerator<ZipInput> {
      for (const [image, { path }] of (await project.origins()).entries()) {
        await job.checkpoint();
        job.report(image, project.images.count);
        const input = await photoFile(project, image, gps);
        // Wildbook takes only English letters, digits, full stops and spaces in a name.
        const stem =
          path
            .replace(/.*\//, '')
            .replace(IMAGE, '')
            .normalize('NFD')
            .replace(/\p{M}/gu, '')
            .replace(/[^a-z0-9]+/gi, ' ')
            .trim() || 'photo';
        names.set(
          image,
          nameFor(stem, `.${readHeader(input).type.replace('image/', '').replace('jpeg', 'jpg')}`).replace(
            / \((\d+)\)/,
            '.$1',
          ),
        );
        yield { name: `photos/${names.get(image)}`, input };
      }
      const encounters = sightings.map(({ encounter, photos }) => ({
        ...encounter,
        photos: photos.map(({ image }) => names.get(image)!),
      }));
      yield { name: 'encounters.csv', input: await writeWildbook(encounters, choices) };
    }
    zip = await writeZip(files());
  });
  return zip;
}
