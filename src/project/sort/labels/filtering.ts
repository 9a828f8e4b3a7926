import { readNumbers } from '../../../formats/numbers.ts';
import { UNSORTED } from '../../../sorting/state.ts';
import { columnByImage } from './objects.ts';
import type { SortProject } from '../sort-project.ts';

/** Something that every image has a value of: one of Baleen's own, or an imported column. */
export type Field = 'id' | 'label' | 'size' | 'source' | `column:${string}`;

/** A value must hold the text, in any case, and as a number lie within the bounds. */
export interface Condition {
  field: Field;
  text?: string;
  least?: number;
  most?: number;
}

export interface View {
  status: 'all' | 'unsorted' | 'sorted' | 'seen' | 'unseen';
  conditions?: Condition[];
  order?: { field: Field; descending: boolean };
}

async function cellsOf(project: SortProject, field: Field): Promise<(string | undefined)[]> {
  const { images, journal } = project;
  const each = (value: (image: number) => string | undefined) =>
    Array.from({ length: images.count }, (_, image) => value(image));
  if (field === 'source') return each((image) => images.sourceOf(image));
  if (field === 'size') return each((image) => String(images.longerSide(image)));
  if (field === 'label') {
    const titles: string[] = [];
    for (const cluster of journal.state.clusters.values()) titles[cluster.number] = journal.state.titleOf(cluster);
    return each((image) => titles[journal.state.owners[image]]);
  }
  if (field !== 'id') return columnByImage(project, field.slice('column:'.length));
  const ids: string[] = [];
  for await (const files of images.files()) for (const { image, id, path } of files) ids[image] ??= id ?? path;
  return ids;
}

/** Numbers if most of the filled cells are, and otherwise each cell's place among the texts. Blanks are NaN. */
function ranksOf(cells: (string | undefined)[]): Float64Array {
  const numbers = readNumbers(cells);
  if (2 * numbers.filter(Number.isFinite).length > cells.filter((cell) => cell && !/^(nan?|null)$/i.test(cell)).length)
    return numbers;
  const texts = [...new Set(cells)]
    .filter((cell) => !!cell)
    .sort(new Intl.Collator('en', { numeric: true }).compare as never);
  const places = new Map(texts.map((text, place) => [text, place]));
  return Float64Array.from(cells, (cell) => places.get(cell) ?? NaN);
}

/** Unless sorted, in a random order that stays the same, so that the first screen shows the collection's variety. */
export async function listImages(project: SortProject, { status, conditions = [], order }: View): Promise<Uint32Array> {
  const { owners, seen } = project.journal.state;
  let images = project.images.inKeyOrder(
    {
      all: undefined,
      unsorted: (image: number) => owners[image] === UNSORTED,
      sorted: (image: number) => owners[image] !== UNSORTED,
      seen: (image: number) => seen[image] === 1,
      unseen: (image: number) => owners[image] !== UNSORTED && seen[image] === 0,
    }[status],
  );
  for (const { field, text, least, most } of conditions) {
    const cells = await cellsOf(project, field);
    const wanted = text?.trim().toLowerCase();
    if (wanted) images = images.filter((image) => cells[image]?.toLowerCase().includes(wanted));
    if (least === undefined && most === undefined) continue;
    const numbers = readNumbers(cells);
    images = images.filter((image) => numbers[image] >= (least ?? -Infinity) && numbers[image] <= (most ?? Infinity));
  }
  if (!order) return images;
  const ranks = ranksOf(await cellsOf(project, order.field)).map((rank) =>
    Number.isNaN(rank) ? Infinity : order.descending ? -rank : rank,
  );
  return images.sort((a, b) => ranks[a] - ranks[b] || 0);
}

export const listColumns = ({ metadata }: SortProject): Promise<string[]> => metadata.names();
