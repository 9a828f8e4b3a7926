import { group, least, rollup } from 'd3-array';
import { givesIds, idIn, openObjectTable } from '../../formats/object-table.ts';
import { originOf, type ImportStore } from '../../storage/import-store.ts';
import type { Attachment } from '../../storage/schema.ts';
import { pathFinder } from './path-finder.ts';
import { folderPath, tidy, type Incoming } from './queue.ts';

interface Mention {
  id: string;
  rank: number;
  file: string;
  /** The file's path if it lies where the table says. */
  path: string;
  source: string;
}

async function mentionsIn({ source, files: [file], missing }: Attachment): Promise<Mention[]> {
  const table = await openObjectTable(file);
  if (!givesIds(table) || table.places.file < 0) return [];
  // A table that waits for some images has found the others, and must not name new files like them.
  const waiting = missing && new Set(missing.map(([id]) => id));
  const mentions: Mention[] = [];
  for await (const rows of table.batches(() => undefined)) {
    for (const { cells } of rows) {
      const path = folderPath(file.path) + tidy(cells.file.replaceAll('\\', '/'));
      const id = idIn(cells);
      if (id && cells.file && (waiting?.has(id) ?? true))
        mentions.push({ id, rank: parseFloat(cells.rank) || 0, file: cells.file, path, source });
    }
  }
  return mentions;
}

/** Finds the file that a table means: where the table says, or else by its name, in the table's own source first. */
function fileFinder(images: Incoming[], mentions: Mention[]): (mention: Mention) => Incoming | undefined {
  const placed = new Map(images.map((image) => [`${image.source}\0${image.path}`, image]));
  const exactly = ({ source, path }: Mention) => placed.get(`${source}\0${path}`);
  const claimed = new Set(mentions.map(exactly));
  const others = images.filter((image) => !claimed.has(image) && !image.id);
  const findAny = pathFinder(others, true);
  const findOwn = rollup(
    others,
    (own) => pathFinder(own, true),
    ({ source }) => source,
  );
  function byName({ source, path, file }: Mention) {
    const finders = [findOwn.get(source) ?? findAny, findAny];
    return finders.flatMap((find) => [find(path), find(file)]).find(({ length }) => length === 1)?.[0];
  }
  return (mention) => exactly(mention) ?? byName(mention);
}

/** Of the files that one table lists under one id, those that are objects. Only ranks make several files one object. */
function objectsAmong(ranks: Map<Incoming, number>): Incoming[] {
  const files = [...ranks.keys()];
  const isRanked = new Set(ranks.values()).size === files.length;
  return files.length > 1 && isRanked ? [least(files, (file) => ranks.get(file))!] : files;
}

/**
 * The ids that tables give to the files of a drop. An object takes its image of lowest rank. Its other images get no
 * id, which leaves them out.
 */
export async function idsOf(
  imports: ImportStore,
  images: Incoming[],
  attachments: Attachment[],
): Promise<Map<Incoming, string[]>> {
  const tables = attachments.filter(({ kind }) => kind === 'table');
  const byTable: Mention[][] = [];
  // A table that cannot be read is reported when it is applied.
  for (const table of tables)
    byTable.push(await imports.guarded(originOf(table), () => mentionsIn(table).catch(() => [])));
  const mentions = byTable.flat();
  const ids = new Map<Incoming, string[]>();
  if (mentions.length === 0) return ids;

  const find = fileFinder(images, mentions);
  for (const table of byTable) {
    for (const [id, same] of group(table, (mention) => mention.id)) {
      const ranks = new Map<Incoming, number>();
      for (const mention of same) {
        const image = find(mention);
        if (!image) continue;
        ranks.set(image, mention.rank);
        if (!ids.has(image)) ids.set(image, []);
      }
      for (const image of objectsAmong(ranks)) {
        const given = ids.get(image)!;
        if (!given.includes(id)) ids.set(image, given.concat(id));
      }
    }
  }
  return ids;
}
