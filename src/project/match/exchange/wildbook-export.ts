import {
  inParts,
  LARGEST_PHOTO_BYTES,
  photoNamer,
  writeWildbook,
  type Encounter,
  type WildbookOptions,
} from '../../../formats/wildbook.ts';
import { writeZip, type ZipInput } from '../../../formats/zip-writer.ts';
import { readHeader } from '../../../images/header.ts';
import { mapAhead } from '../../../math/ahead.ts';
import { IMAGE } from '../../core/image-files.ts';
import type { Job } from '../../core/jobs.ts';
import { animalsOf, encountersOf, type CardParts, type CropCard } from '../catalogue/cards.ts';
import { OutsideIds, prefixIn } from './wildbook-prefix.ts';
import type { Match } from '../parts.ts';
import { photoFile, type PhotoFileParts } from './photo-files.ts';

export interface WildbookChoices extends WildbookOptions {
  gps: boolean;
  /** Goes before the ids that Baleen gave. By default the project's own. */
  prefix?: string;
  /** For photos that have none of their own. */
  place: string;
  year?: number | null;
}

type Planned = Omit<Encounter, 'photos'> & { photos: CropCard[] };

const FIRST_YEAR = 1900;
export const wildbookPrefix = ({ settings }: Match<'settings'>): string => prefixIn(settings.current);

function encounterOf(photos: CropCard[], choices: WildbookChoices): Planned {
  const first = <Key extends keyof CropCard>(key: Key) => photos.find((photo) => (photo[key] ?? '') !== '')?.[key];
  const located = photos.find(({ latitude, longitude }) => latitude !== undefined && longitude !== undefined);
  return {
    photos,
    date: first('date') ?? choices.year?.toString(),
    time: first('time'),
    place: first('place') ?? choices.place.trim(),
    latitude: choices.gps ? located?.latitude : undefined,
    longitude: choices.gps ? located?.longitude : undefined,
    credit: first('credit'),
    pigment: first('pigment'),
    columns: Object.fromEntries(photos.toReversed().flatMap(({ columns }) => Object.entries(columns))),
    state: photos[0].status === 'too poor' ? 'unidentifiable' : 'unapproved',
  };
}

function isPossibleYear(year: number): boolean {
  return Number.isInteger(year) && year >= FIRST_YEAR && year <= new Date().getFullYear();
}

function checkChoices({ genus, epithet, year }: WildbookChoices, prefix: string): void {
  if (!genus || !epithet) throw new Error('Wildbook needs the genus and the specific epithet.');
  if (!/^[a-z][\w.-]{0,29}$/i.test(prefix))
    throw new Error('The prefix must start with a letter, and have only letters, digits, full stops and dashes.');
  if (typeof year === 'number' && !isPossibleYear(year))
    throw new Error(`The year must be from ${FIRST_YEAR} to this year, in four digits, not ${year}.`);
}

/** Wildbook needs a year and a place for every encounter. */
function checkEncounters(encounters: Planned[]): void {
  const lacking = {
    year: encounters.filter(({ date }) => !date),
    place: encounters.filter(({ place, latitude }) => !place && latitude === undefined),
  };
  for (const [what, { length }] of Object.entries(lacking)) {
    if (length > 0)
      throw new Error(
        `Wildbook needs a ${what} for every encounter, and ${length} have none. Give one to use for those.`,
      );
  }
  const misdated = encounters.find(({ date }) => !isPossibleYear(parseInt(date!)));
  if (misdated)
    throw new Error(`“${misdated.photos[0].path}” is dated ${misdated.date}. Correct that in the catalogue first.`);
}

/** Drawn smaller, if need be, until Wildbook takes it. */
async function acceptedPhoto(parts: PhotoFileParts, image: number, gps: boolean): Promise<Uint8Array<ArrayBuffer>> {
  let bytes = await photoFile(parts, image, gps);
  const { width, height } = parts.images.describe(image);
  for (let scale = 1; bytes.length > LARGEST_PHOTO_BYTES; scale *= 0.8)
    bytes = await photoFile(parts, image, gps, scale * Math.max(width, height));
  return bytes;
}

async function* filesOf(parts: PhotoFileParts, all: Planned[], choices: WildbookChoices, job: Job) {
  const uploads = inParts(all);
  const nameFor = photoNamer();
  const names = new Map<number, string>();
  for (const [number, encounters] of uploads.entries()) {
    const folder = uploads.length > 1 ? `part ${number + 1} of ${uploads.length}/` : '';
    const paths = new Map(encounters.flatMap(({ photos }) => photos.map(({ image, path }) => [image, path])));
    const photos = mapAhead(paths, ([image]) => acceptedPhoto(parts, image, choices.gps));
    for await (const [[image, path], input] of photos) {
      await job.checkpoint();
      job.report(names.size, parts.images.count);
      const ending = readHeader(input).type.replace('image/', '.').replace('jpeg', 'jpg');
      // A photo of two animals may lie in two parts, under one name.
      if (!names.has(image)) names.set(image, nameFor(path.replace(/.*\//, '').replace(IMAGE, ''), ending));
      yield { name: `${folder}photos/${names.get(image)}`, input } satisfies ZipInput;
    }
    const rows = encounters.map((one) => ({ ...one, photos: one.photos.map(({ image }) => names.get(image)!) }));
    yield { name: `${folder}encounters.xlsx`, input: await writeWildbook(rows, choices) };
  }
}

/** A zip of the table and its photos, in as many parts as Wildbook needs. */
export async function exportWildbook(
  parts: CardParts & PhotoFileParts & Match<'jobs'>,
  typed: WildbookChoices,
): Promise<Blob> {
  const choices = { ...typed, genus: typed.genus.trim(), epithet: typed.epithet.trim() };
  const prefix = typed.prefix?.trim() ?? wildbookPrefix(parts);
  checkChoices(choices, prefix);
  const outside = new OutsideIds(parts.settings.current, prefix);
  const encounters = (await animalsOf(parts)).flatMap(({ individual, crops, sex }) =>
    encountersOf(crops).map((photos): Planned => {
      const encounter = encounterOf(photos, choices);
      return individual
        ? { ...encounter, ...outside.of(individual), name: individual.name, sex, state: 'approved' }
        : encounter;
    }),
  );
  checkEncounters(encounters);
  const sent = { wildbookPrefix: prefix, wildbookIds: outside.sent() };
  const { wildbookPrefix: prefixBefore, wildbookIds } = parts.settings.current;
  if (prefix !== prefixBefore || sent.wildbookIds.length !== wildbookIds?.length) await parts.settings.revise(sent);
  return parts.jobs.run('export', (job) => writeZip(filesOf(parts, encounters, choices, job)));
}
