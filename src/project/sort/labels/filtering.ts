import { readNumbers } from '../../../formats/numbers.ts';
import { standingReader, titleIn } from '../../../sorting/record/standing.ts';
import { UNSORTED } from '../../../sorting/state.ts';
import type { Sort } from '../parts.ts';
import { columnByImage, objectId } from './objects.ts';

type Filtering = Sort<'images' | 'journal' | 'metadata'>;
type Cells = (string | undefined)[];

/** Something that every image has a value of: one of Baleen's own, or an imported column. */
export type Field = 'id' | 'label' | 'score' | 'size' | 'source' | `column:${string}`;

/** A value must hold the text, in any case, and as a number lie within the bounds. */
export interface Condition {
  field: Field;
  text?: string;
  least?: number;
  most?: number;
}

export interface View {
  status: 'all' | 'unsorted' | 'sorted' | 'seen' | 'unseen' | 'predicted' | 'unfamiliar';
  conditions?: Condition[];
  order?: { field: Field; descending: boolean };
}

const NO_VALUE = /^(nan?|null)$/i;

async function cellsOf(parts: Filtering, field: Field): Promise<Cells> {
  const { images, journal } = parts;
  const each = (value: (image: number) => string | undefined) =>
    Array.from({ length: images.count }, (_, image) => value(image));
  if (field === 'source') return each((image) => images.sourceOf(image));
  if (field === 'size') return each((image) => String(images.longerSide(image)));
  const standingOf = standingReader(journal.state);
  if (field === 'label') return each((image) => titleIn(journal.state, standingOf(image)));
  if (field === 'score') return each((image) => standingOf(image).prediction?.score.toFixed(4));
  if (field !== 'id') return columnByImage(parts, field.slice('column:'.length));
  const ids: string[] = [];
  for await (const files of images.files()) {
    for (const file of files) ids[file.image] ??= objectId(file);
  }
  return ids;
}

/** Numbers if most of the filled cells are, and otherwise each cell's place among the texts. Blanks are NaN. */
function ranksOf(cells: Cells): Float64Array {
  const numbers = readNumbers(cells);
  const filled = cells.filter((cell) => cell && !NO_VALUE.test(cell)).length;
  if (numbers.filter(Number.isFinite).length > filled / 2) return numbers;
  const collator = new Intl.Collator('en', { numeric: true });
  const texts = [...new Set(cells)].flatMap((cell) => cell || []).sort(collator.compare);
  const places = new Map<string | undefined, number>(texts.map((text, place) => [text, place]));
  return Float64Array.from(cells, (cell) => places.get(cell) ?? NaN);
}

function withStatus({ images, journal }: Filtering, status: View['status']): Uint32Array<ArrayBuffer> {
  const { owners, seen } = journal.state;
  const standingOf = standingReader(journal.state);
  const tests: Record<typeof status, ((image: number) => boolean) | undefined> = {
    all: undefined,
    unsorted: (image) => owners[image] === UNSORTED,
    sorted: (image) => owners[image] !== UNSORTED,
    seen: (image) => seen[image] === 1,
    unseen: (image) => owners[image] !== UNSORTED && seen[image] === 0,
    predicted: (image) => standingOf(image).status === 'predicted',
    unfamiliar: (image) => standingOf(image).status === 'unfamiliar',
  };
  return images.inKeyOrder(tests[status]);
}

/** Unless sorted, in a random order that stays the same, so that the first screen shows the collection's variety. */
export async function listImages(parts: Filtering, { status, conditions = [], order }: View): Promise<Uint32Array> {
  let images = withStatus(parts, status);
  for (const { field, text, least, most } of conditions) {
    const cells = await cellsOf(parts, field);
    const wanted = text?.trim().toLowerCase();
    if (wanted) images = images.filter((image) => cells[image]?.toLowerCase().includes(wanted));
    if (least === undefined && most === undefined) continue;
    const numbers = readNumbers(cells);
    images = images.filter((image) => numbers[image] >= (least ?? -Infinity) && numbers[image] <= (most ?? Infinity));
  }
  if (!order) return images;
  const direction = order.descending ? -1 : 1;
  // Blanks come last either way.
  const ranks = ranksOf(await cellsOf(parts, order.field)).map((rank) =>
    Number.isNaN(rank) ? Infinity : direction * rank,
  );
  return images.sort((a, b) => ranks[a] - ranks[b] || 0);
}

export const listColumns = ({ metadata }: Sort<'metadata'>): Promise<string[]> => metadata.names();
