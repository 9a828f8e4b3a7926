import { group } from 'd3-array';
import { writeCsv } from '../../../formats/csv.ts';
import { swapIfOnItsSide } from '../../../formats/photo-tables.ts';
import { pairKey } from '../../../matching/decisions.ts';
import { wholeBox } from '../../../math/box.ts';
import { exportFolders } from '../../core/folder-export.ts';
import { cardMaker } from '../catalogue/cards.ts';
import type { MatchProject } from '../match-project.ts';

export async function pathsByImage({ images }: MatchProject): Promise<string[][]> {
  const paths: string[][] = [];
  for await (const files of images.files()) for (const { image, path } of files) (paths[image] ??= []).push(path);
  return paths;
}

/** A row for each crop of each path. Positions go out only with `gps`. */
export async function exportCatalogue(project: MatchProject, gps = false): Promise<Blob> {
  const [paths, cardOf] = [await pathsByImage(project), await cardMaker(project)];
  const rows = [...project.crops.values()].flatMap((crop) => {
    const { individual, standing, date, place, credit, quality, pigment, latitude, longitude } = cardOf(crop);
    const { x0, y0, x1, y1, rotate } = swapIfOnItsSide(crop.box);
    const status = (individual?.crops ?? 1) > 1 ? 'matched' : crop.aside ? 'set aside' : 'unmatched';
    const aliases = project.graph.individualOf(crop.id)?.aliases.join(' ');
    const cells = [
      individual?.id,
      individual?.name,
      status,
      x0,
      y0,
      x1,
      y1,
      rotate,
      standing,
      aliases,
      date,
      place,
      credit,
      quality,
      pigment,
    ];
    return paths[crop.image].map((path) =>
      [path, ...cells, ...(gps ? [latitude, longitude] : [])].map((cell) => cell ?? ''),
    );
  });
  const { compare } = new Intl.Collator('en', { numeric: true });
  rows.sort(
    ([a, first], [b, second]) => +!first - +!second || compare(`${first}`, `${second}`) || `${a}`.localeCompare(`${b}`),
  );
  const header =
    'image individual name status x0 y0 x1 y1 rotate state aliases date place photographer quality pigment';
  return writeCsv([...header.split(' '), ...(gps ? ['latitude', 'longitude'] : [])], [rows], 'spreadsheet');
}

/** The stored photo. Unless `gps`, it is drawn afresh, which leaves the camera's records behind. */
export async function photoFile(
  { images, machine }: MatchProject,
  image: number,
  gps: boolean,
): Promise<Uint8Array<ArrayBuffer>> {
  if (gps) return images.bytes(image);
  const picture = await images.picture(image);
  return new Uint8Array(
    await (await machine.cutOut({ blob: picture.blob, covers: wholeBox(picture) }, wholeBox(picture))).arrayBuffer(),
  );
}

/** A folder for each individual, and one for each way of having none. */
export async function exportIndividualFolders(project: MatchProject, gps: boolean): Promise<Blob> {
  const cards = group(Array.from(project.crops.values(), await cardMaker(project)), ({ image }) => image);
  const foldersOf = ({ image }: { image: number }) =>
    [...new Set(cards.get(image)!.map(({ individual, standing }) => individual?.id ?? `(${standing})`))].map((name) => [
      name,
    ]);
  return exportFolders(project, foldersOf, (image) => photoFile(project, image, gps));
}

const WBIA_WORDS = { same: 'match', different: 'nomatch', unsure: 'notcomp' };

/** Every verdict that stands or was replaced, oldest first. */
export async function exportVerdicts(project: MatchProject): Promise<Blob> {
  const [origins, { crops, settings }] = [await project.origins(), project];
  const latest = new Map<string, string>();
  const rows = project.journal.history.standing().flatMap(({ id, at, changes }) =>
    changes.flatMap((change, place) => {
      if (change.kind !== 'verdict') return [];
      const { a, b, verdict, by } = change;
      const earlier = latest.get(pairKey(a, b)) ?? '';
      latest.set(pairKey(a, b), `v${id}.${place}`);
      const paths = [a, b].map((crop) => origins[crops.get(crop)?.image ?? -1]?.path ?? '');
      return [
        [
          `v${id}.${place}`,
          ...paths,
          a,
          b,
          WBIA_WORDS[verdict],
          by ?? settings.person ?? '',
          new Date(at).toISOString(),
          earlier,
        ],
      ];
    }),
  );
  return writeCsv(
    'verdict_id image_a image_b crop_a crop_b decision reviewer time_utc supersedes'.split(' '),
    [rows],
    'spreadsheet',
  );
}
