import { givesIds, openObjectTable } from '../../formats/object-table.ts';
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

async function mentionsIn({ source, files: [file] }: Attachment): Promise<Mention[]> {
  const table = await openObjectTable(file);
  if (!givesIds(table) || table.places.file < 0) return [];
  const mentions: Mention[] = [];
  for await (const rows of table.batches(() => undefined)) {
    for (const { cells } of rows) {
      const path = folderPath(file.path) + tidy(cells.file.replaceAll('\\', '/'));
      if (cells.id && cells.file)
        mentions.push({ id: cells.id, rank: parseFloat(cells.rank) || 0, file: cells.file, path, source });
    }
  }
  return mentions;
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

  const placed = new Map(images.map((image) => [`${image.source}\0${image.path}`, image]));
  const found = mentions.map(({ source, path }) => placed.get(`${source}\0${path}`));
  const claimed = new Set(found);
  const find = pathFinder(
    images.filter((image) => !claimed.has(image) && !image.id),
    true,
  );
  const best = new Map<string, { rank: number; image: Incoming }>();
  mentions.forEach(({ id, rank, file, path }, i) => {
    const fitting = found[i] ? [found[i]] : ([find(path), find(file)].find(({ length }) => length === 1) ?? []);
    for (const image of fitting) {
      ids.set(image, []);
      if (rank < (best.get(id)?.rank ?? Infinity)) best.set(id, { rank, image });
    }
  });
  for (const [id, { image }] of best) ids.get(image)!.push(id);
  return ids;
}
