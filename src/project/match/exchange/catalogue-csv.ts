import { pick, uniq } from 'es-toolkit';
import { OWNERS, writeIds } from '../../../formats/catalogue-columns.ts';
import { writeCsv, type Cell } from '../../../formats/csv.ts';
import { writeDisputed } from '../../../formats/disputes.ts';
import { swapIfOnItsSide } from '../../../formats/photo-tables.ts';
import { SINGLE, type Individual } from '../../../matching/record/individual.ts';
import { cardMaker, type CardParts, type CropCard } from '../catalogue/cards.ts';
import type { Crop } from '../crops/crop.ts';

type Cells = Map<string, Cell | undefined>;

// Programs read these by position too, so a new column goes last.
const FIRST_COLUMNS =
  'image individual name status x0 y0 x1 y1 rotate state aliases date place photographer quality pigment'.split(' ');
const LATER_COLUMNS =
  'time view sex birth_year life_status mother notes best_photo set_aside box_drawn baleen_ids photo_key disputed'.split(
    ' ',
  );

const yes = (isSo: boolean) => (isSo ? 'yes' : '');

const owned = (owner: string, columns: Record<string, string>) =>
  Object.fromEntries(Object.entries(columns).map(([heading, cell]) => [owner + heading, cell]));

function disputedCell({ journal }: CardParts, { key, disputed }: Individual): string {
  const { register } = journal.state;
  const values = register.entriesOf(key).flatMap((entry) =>
    SINGLE.flatMap((field) => {
      const own = entry[field];
      const value = own && field === 'mother' ? register.head(own).key : own;
      if (!value || entry.overruled?.includes(field) || !disputed[field]?.includes(value)) return [];
      return { id: entry.id, field, value: field === 'mother' ? register.head(value).id : value };
    }),
  );
  return writeDisputed(values);
}

function individualCells(parts: CardParts, individual: Individual) {
  const { id, name, aliases, known, sex, birthYear, status, mother, notes, columns } = individual;
  return {
    individual: id,
    name,
    aliases: writeIds(aliases),
    sex,
    birth_year: birthYear,
    life_status: status,
    mother: mother && parts.identities.graph.find(mother)?.id,
    notes,
    baleen_ids: writeIds([id, ...aliases].filter((own) => !known.includes(own))),
    disputed: disputedCell(parts, individual),
    ...owned(OWNERS.individual, columns),
  };
}

function cropCells({ journal }: CardParts, crop: Crop, card: CropCard, individual?: Individual) {
  const isMatched = individual && individual.crops.length > 1;
  return {
    ...swapIfOnItsSide(crop.box),
    ...pick(card, ['date', 'time', 'place', 'latitude', 'longitude', 'quality', 'pigment', 'view']),
    status: isMatched ? 'matched' : crop.aside ? 'set aside' : 'unmatched',
    state: card.status,
    photographer: card.credit,
    best_photo: yes(individual?.best === crop.id),
    set_aside: yes(crop.aside),
    box_drawn: yes(journal.state.crops.has(crop.photo)),
    photo_key: crop.photo,
    ...owned(OWNERS.encounter, card.columns),
  };
}

/**
 * A row for each crop of each path, by individual, and those of none last. An individual with no photo has a row with
 * no image. Positions go out only with `gps`.
 */
export async function exportCatalogue(parts: CardParts, gps = false): Promise<Blob> {
  const paths = await parts.origins.paths();
  const cardOf = await cardMaker(parts);
  const { graph } = parts.identities;
  const rowOf = (image: string, individual: Individual | undefined, own: Record<string, Cell | undefined>) => {
    const cells: Cells = new Map(
      Object.entries({ image, ...(individual && individualCells(parts, individual)), ...own }),
    );
    return { image, id: individual?.id ?? '', cells };
  };
  const rows = parts.crops.list().flatMap((crop) => {
    const individual = graph.individualOf(crop.id);
    const own = cropCells(parts, crop, cardOf(crop), individual);
    return paths[crop.image].map((path) => rowOf(path, individual, own));
  });
  for (const individual of graph.individuals)
    if (individual.crops.length === 0) rows.push(rowOf('', individual, { state: 'no photo' }));

  const { compare } = new Intl.Collator('en', { numeric: true });
  rows.sort((a, b) => Number(!a.id) - Number(!b.id) || compare(a.id, b.id) || a.image.localeCompare(b.image));
  const headings = uniq(rows.flatMap(({ cells }) => [...cells.keys()]));
  const curators = Object.values(OWNERS).flatMap((owner) => headings.filter((name) => name.startsWith(owner)).sort());
  const header = [...FIRST_COLUMNS, ...(gps ? ['latitude', 'longitude'] : []), ...LATER_COLUMNS, ...curators];
  return writeCsv(header, [rows.map(({ cells }) => header.map((heading) => cells.get(heading) ?? ''))], 'spreadsheet');
}
