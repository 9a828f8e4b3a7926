import { group } from 'd3-array';
import { writeCsv } from '../../../formats/csv.ts';
import { swapIfOnItsSide } from '../../../formats/photo-tables.ts';
import { pairKey } from '../../../matching/decisions.ts';
import { wholeBox } from '../../../math/box.ts';
import { exportFolders } from '../../core/folder-export.ts';
import { cardMaker, type CardParts, type CropCard } from '../catalogue/cards.ts';
import type { Crop } from '../crops/crop.ts';
import type { Match } from '../parts.ts';

const CATALOGUE_COLUMNS =
  'image individual name status x0 y0 x1 y1 rotate state aliases date place photographer quality pigment'.split(' ');
const VERDICT_COLUMNS = 'verdict_id image_a image_b crop_a crop_b decision reviewer time_utc supersedes note'.split(
  ' ',
);
const WBIA_WORDS = { same: 'match', different: 'nomatch', unsure: 'notcomp' };

function statusOf({ aside }: Crop, { individual }: CropCard): string {
  if (individual && individual.crops > 1) return 'matched';
  return aside ? 'set aside' : 'unmatched';
}

/** A row for each crop of each path, by individual, and those of none last. Positions go out only with `gps`. */
export async function exportCatalogue(parts: CardParts, gps = false): Promise<Blob> {
  const paths = await parts.origins.paths();
  const cardOf = await cardMaker(parts);
  const entries = parts.crops.list().flatMap((crop) => {
    const card = cardOf(crop);
    const { individual, status, date, place, credit, quality, pigment } = card;
    const { x0, y0, x1, y1, rotate } = swapIfOnItsSide(crop.box);
    const aliases = parts.identities.graph.individualOf(crop.id)?.aliases.join(' ');
    const id = individual?.id ?? '';
    const cells = [id, individual?.name, statusOf(crop, card), x0, y0, x1, y1, rotate];
    cells.push(status, aliases, date, place, credit, quality, pigment);
    if (gps) cells.push(card.latitude, card.longitude);
    return paths[crop.image].map((path) => ({ id, path, cells }));
  });

  const { compare } = new Intl.Collator('en', { numeric: true });
  entries.sort((a, b) => compare(a.id, b.id) || a.path.localeCompare(b.path));
  const ordered = [...entries.filter(({ id }) => id !== ''), ...entries.filter(({ id }) => id === '')];
  const rows = ordered.map(({ path, cells }) => [path, ...cells.map((cell) => cell ?? '')]);
  const header = gps ? [...CATALOGUE_COLUMNS, 'latitude', 'longitude'] : CATALOGUE_COLUMNS;
  return writeCsv(header, [rows], 'spreadsheet');
}

/** The stored photo. Unless `gps`, it is drawn afresh, which leaves the camera's records behind. */
export async function photoFile(
  { images, machine }: Match<'images' | 'machine'>,
  image: number,
  gps: boolean,
): Promise<Uint8Array<ArrayBuffer>> {
  if (gps) return images.bytes(image);
  const picture = await images.picture(image);
  const whole = wholeBox(picture);
  const redrawn = await machine.cutOut({ blob: picture.blob, covers: whole }, whole);
  return new Uint8Array(await redrawn.arrayBuffer());
}

/** A folder for each individual. Other photos go in a folder named for their status, such as "(no match yet)". */
export async function exportIndividualFolders(
  parts: CardParts & Match<'jobs' | 'machine'>,
  gps: boolean,
): Promise<Blob> {
  const cardOf = await cardMaker(parts);
  const cards = group(parts.crops.list().map(cardOf), ({ image }) => image);
  function foldersOf({ image }: { image: number }): string[][] {
    const names = cards.get(image)!.map(({ individual, status }) => individual?.id ?? `(${status})`);
    return Array.from(new Set(names), (name) => [name]);
  }
  return exportFolders(parts, foldersOf, (image) => photoFile(parts, image, gps));
}

/** Every verdict that stands or was replaced, oldest first. */
export async function exportVerdicts(parts: Match<'origins' | 'crops' | 'settings' | 'journal'>): Promise<Blob> {
  const { crops, settings, journal } = parts;
  const origins = await parts.origins.all();
  const pathOf = (crop: string) => origins[crops.byId().get(crop)?.image ?? -1]?.path ?? '';
  const latest = new Map<string, string>();
  const rows: string[][] = [];
  for (const { id, at, changes } of journal.history.standing()) {
    for (const [place, change] of changes.entries()) {
      if (change.kind !== 'verdict') continue;
      const { a, b, verdict, by, note = '' } = change;
      const verdictId = `v${id}.${place}`;
      const reviewer = by ?? (settings.current.person || 'curator');
      const time = new Date(at).toISOString();
      const supersedes = latest.get(pairKey(a, b)) ?? '';
      rows.push([verdictId, pathOf(a), pathOf(b), a, b, WBIA_WORDS[verdict], reviewer, time, supersedes, note]);
      latest.set(pairKey(a, b), verdictId);
    }
  }
  return writeCsv(VERDICT_COLUMNS, [rows], 'spreadsheet');
}
