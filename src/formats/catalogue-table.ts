import { group } from 'd3-array';
import { mapValues, pickBy } from 'es-toolkit';
import type { Facts, Grades } from '../matching/decisions.ts';
import type { Details } from '../matching/record/register.ts';
import type { Box } from '../math/box.ts';
import { isBlank, isPlaceholder } from './blanks.ts';
import {
  clockOf,
  dateOf,
  gradeIn,
  positionOf,
  sexIn,
  statusIn,
  timeIn,
  viewIn,
  yearIn,
  yesIn,
  type Cells,
} from './catalogue-cells.ts';
import { HEADINGS, layoutOf, readIds, type Column, type Layout } from './catalogue-columns.ts';
import { dateReader } from './dates.ts';
import { readDisputed, type DisputedValue } from './disputes.ts';
import { boxReader } from './photo-tables.ts';
import type { TableFile } from './table-rows.ts';
import { MissingColumns, openTable, plain, unescaped, unlessColumnsMissing, type Row } from './table.ts';

/** What one row says. A blank cell says nothing. */
export interface Statement {
  /** Empty for an animal that nobody has identified. */
  individual: string;
  aliases: string[];
  /** Those of its ids that Baleen gave. */
  baleenIds: string[];
  /** The mother is named by her id. */
  details: Omit<Details, 'best'>;
  disputed: DisputedValue[];
  isBest: boolean;
  /** Unless Baleen's own export says that it rests on verdicts. */
  isDirect: boolean;
  box?: Box;
  /** Unless Baleen's own export says that nobody drew it. */
  isDrawn: boolean;
  isAside: boolean;
  facts: Facts;
  grades: Grades;
  columns: Record<string, string>;
  /** Tells apart two photos with one path. */
  photoKey: string;
}

export const SAYS_NOTHING: Statement = {
  individual: '',
  aliases: [],
  baleenIds: [],
  details: {},
  disputed: [],
  isBest: false,
  isDirect: true,
  isDrawn: true,
  isAside: false,
  facts: {},
  grades: {},
  columns: {},
  photoKey: '',
};

export type CatalogueRow = { line: number; images: string[]; name: string } & (Statement | { problem: string });

export interface CatalogueTable {
  rows: CatalogueRow[];
  hasBoxes: boolean;
  /** The heading of the photos' names. */
  joinedBy?: string;
  /** What became of the columns that are not Baleen's, and of cells that it could not read. */
  notes: string[];
}

const COLUMNS = Object.keys(HEADINGS) as Column[];
const OF_INDIVIDUALS: Column[] = ['aliases', 'name', 'sex', 'birthYear', 'status', 'mother', 'notes'];
const MOST_NAMED = 12;

function quoted(words: Iterable<string>): string {
  const all = [...words];
  const named = all.slice(0, MOST_NAMED).map((word) => `“${word}”`);
  return named.join(', ') + (all.length > MOST_NAMED ? ` and ${all.length - MOST_NAMED} more` : '');
}

/** A table of photos, or else one of individuals alone. A heading with no other that Baleen knows could be a title. */
async function open(file: TableFile) {
  const needs = 'image, and one such as individual, date or x0';
  const isPlain = (has: (column: Column) => boolean) =>
    has('image') ? COLUMNS.filter(has).length > 1 : has('individual') && OF_INDIVIDUALS.some(has);
  const table =
    (await unlessColumnsMissing(openTable(file, HEADINGS, isPlain, needs))) ??
    (await openTable(file, HEADINGS, (has) => has('image'), needs));
  const { header, places } = table;
  // Any list has an “id” and a “name”.
  const isOtherList = places.image < 0 && plain(header[places.individual]) === 'id';
  if (isOtherList || header.filter(Boolean).length < 2)
    throw new MissingColumns(`The table needs a header row with ${needs}.`);
  return table;
}

function cellsIn({ places }: Layout, all: string[]): Cells {
  return mapValues(HEADINGS, (_, column) => unescaped(all[places[column] ?? -1]));
}

/** The columns that do not hold what their heading suggests, each with the reason. */
function misleadingColumns(header: string[], rows: Row<Column>[]): Map<Column, string> {
  const layout = layoutOf(header);
  const all = rows.map((row) => cellsIn(layout, row.all));
  const reasons = new Map<Column, string>();
  if (layout.isOwn) return reasons;
  for (const column of ['quality', 'pigment'] as const) {
    const odd = all.map((cells) => cells[column]).find((cell) => !isBlank(cell) && !gradeIn(cell));
    if (odd) reasons.set(column, `has “${odd}”, so it is not on Baleen’s scale of 1 to 5`);
  }
  const first = Number(all.at(0)?.individual.match(/^[01]$/)?.[0]);
  const isCounting = all.length > 2 && all.every(({ individual }, i) => individual === String(first + i));
  if (isCounting && plain(header[layout.places.individual!]) === 'id')
    reasons.set('individual', 'only numbers the rows. If those are animals, call it “individual”');
  const noted = all.filter(({ notes, individual }) => notes && !isPlaceholder(individual));
  const byIndividual = [...group(noted, ({ individual }) => individual.toLowerCase()).values()];
  if (layout.images.length > 0 && byIndividual.some((own) => own.some(({ notes }) => notes !== own[0].notes)))
    reasons.set('notes', 'differs between the photos of one individual');
  return reasons;
}

const given = <Values extends object>(values: Values) =>
  pickBy(values, (value) => value !== '' && value !== undefined) as Values;

/** Reads rows, and gathers what the person should know of their cells. */
class RowReader {
  readonly placeholders = new Set<string>();
  /** By heading, the cells that were kept as they were written. */
  readonly unread = new Map<string, Set<string>>();
  /** The headings of an individual's details that a row with no individual has. */
  readonly ownerless = new Set<string>();
  private readonly readDate;
  private readonly readBox;

  constructor(
    private readonly header: string[],
    private readonly layout: Layout,
    rows: Cells[],
    delimiter: string,
  ) {
    this.readDate = dateReader(rows.map(dateOf));
    this.readBox = boxReader(rows, delimiter);
  }

  /** Throws if a box, date or position cannot be used. */
  read(cells: Cells, all: string[]): Statement {
    const { header, layout } = this;
    const { isOwn, places } = layout;
    const individual = this.idIn(cells);
    const own = { encounter: new Map<string, string>(), individual: new Map<string, string>() };
    for (const { place, owner, heading } of layout.others) {
      if (unescaped(all[place])) own[individual ? owner : 'encounter'].set(heading, unescaped(all[place]));
    }

    const valueOf = <Value>(column: Column, read: (cell: string) => Value | undefined, cell = cells[column]) => {
      if (isOwn ? !cell : isBlank(cell)) return undefined;
      const isOwnerless = !individual && OF_INDIVIDUALS.includes(column);
      const value = isOwnerless ? undefined : read(cell);
      if (value !== undefined) return value;
      const heading = header[places[column] ?? places.hour!];
      own[layout.images.length > 0 ? 'encounter' : 'individual'].set(heading, cell);
      if (isOwnerless) this.ownerless.add(heading);
      else this.unread.set(heading, (this.unread.get(heading) ?? new Set<string>()).add(cell));
    };
    const text = (column: Column) => valueOf(column, (cell) => cell);
    const isSpaced = isOwn || /other/i.test(header[places.aliases ?? -1] ?? '');
    const aliases = valueOf('aliases', (cell) => (isSpaced ? readIds(cell) : cell.split(/\s*[;,|]\s*/))) ?? [];
    const details = given({
      name: text('name'),
      sex: valueOf('sex', sexIn),
      birthYear: valueOf('birthYear', yearIn),
      status: valueOf('status', statusIn),
      mother: valueOf('mother', (cell) => (!isOwn && isPlaceholder(cell) ? '' : cell)),
      notes: text('notes'),
    });
    const facts: Facts = {
      ...(dateOf(cells) ? this.readDate(dateOf(cells)) : {}),
      ...given({ time: valueOf('time', timeIn, clockOf(cells)), place: text('place'), credit: text('credit') }),
      ...positionOf(cells),
    };
    return {
      individual,
      aliases: aliases.filter((alias) => (isOwn ? alias : !isPlaceholder(alias))),
      baleenIds: readIds(cells.baleenIds),
      disputed: valueOf('disputed', readDisputed) ?? [],
      isBest: valueOf('best', yesIn) ?? false,
      isDirect: cells.state !== 'matched',
      box: this.readBox(cells),
      isDrawn: !isOwn || yesIn(cells.isDrawn) === true,
      isAside: valueOf('aside', yesIn) ?? cells.state === 'too poor',
      facts,
      grades: given({
        quality: valueOf('quality', gradeIn),
        pigment: valueOf('pigment', gradeIn),
        view: valueOf('view', viewIn),
      }),
      photoKey: cells.photoKey,
      details: { ...details, columns: Object.fromEntries(own.individual) },
      columns: Object.fromEntries(own.encounter),
    };
  }

  private idIn({ individual, state }: Cells): string {
    // In Baleen's own export, an animal that is called “New” is one.
    if (['matched', 'catalogued', 'new', 'no photo'].includes(state) || !isPlaceholder(individual)) return individual;
    if (individual) this.placeholders.add(individual);
    return '';
  }
}

function notesOn(header: string[], layout: Layout, rows: Row<Column>[], reader: RowReader): string[] {
  const isFilled = (place: number) => rows.some(({ all }) => unescaped(all[place]));
  const kept = layout.isOwn ? [] : layout.others.filter(({ place }) => isFilled(place));
  const unheaded = header.flatMap((heading, place) => (!heading && isFilled(place) ? place + 1 : []));
  const notes = Array.from(
    reader.unread,
    ([heading, cells]) =>
      `Under “${heading}”, Baleen could not use ${quoted(cells)}, and kept that in a column of your own.`,
  );
  if (reader.placeholders.size > 0)
    notes.push(`${quoted(reader.placeholders)} was taken to mean that the animal is not identified.`);
  if (reader.ownerless.size > 0)
    notes.push(
      `Where a row has no individual, ${quoted(reader.ownerless)} was kept with the photo, as your own column.`,
    );
  if (kept.length > 0) notes.push(`Kept as your own columns: ${quoted(kept.map(({ heading }) => heading))}.`);
  for (const place of unheaded) notes.push(`Column ${place} has no heading, and was left out.`);
  return notes;
}

/** What a curator knows of photos and individuals: ids, boxes, dates and more. */
export async function readCatalogue(file: TableFile): Promise<CatalogueTable> {
  const table = await open(file);
  const { header, delimiter } = table;
  const unusable: CatalogueRow[] = [];
  const batches: Row<Column>[][] = [];
  const leaveOut = ({ line, cells }: Row<Column>, problem: string) =>
    void unusable.push({ line, images: [], name: cells.image || cells.individual, problem });
  for await (const batch of table.batches(leaveOut)) batches.push(batch);
  const written = batches.flat();

  const misleading = misleadingColumns(header, written);
  const layout = layoutOf(header, [...misleading.keys()]);
  const cells = written.map(({ all }) => cellsIn(layout, all));
  const reader = new RowReader(header, layout, cells, delimiter);
  const rows = written.map(({ line, all }, i): CatalogueRow => {
    const images = layout.images.map((place) => unescaped(all[place])).filter((name) => !isBlank(name));
    const row = { line, images, name: images.join(', ') || cells[i].individual };
    try {
      return { ...row, ...reader.read(cells[i], all) };
    } catch (error) {
      return { ...row, problem: (error as Error).message };
    }
  });
  const { places } = layoutOf(header);
  const warnings = Array.from(misleading, ([column, reason]) => `The column “${header[places[column]!]}” ${reason}.`);
  return {
    rows: [...rows, ...unusable].sort((a, b) => a.line - b.line),
    hasBoxes: layout.places.x0 !== undefined,
    joinedBy: header[layout.images[0]],
    notes: [...warnings, ...notesOn(header, layout, written, reader)],
  };
}
