import type { ObjectTable } from '../../../formats/object-table.ts';
import { tidyCell } from '../../../formats/table.ts';
import type { Metadata, Records } from '../../../storage/metadata.ts';
import { CATEGORY } from '../labels/taxa.ts';
import { PREDICTION_COLUMNS } from './prediction-columns.ts';

const OWN_COLUMNS = ['cluster', 'seen', 'source', 'ecotaxa_id', 'aphia_id', 'living', ...PREDICTION_COLUMNS];

/** Stores every column but those that only find the image, a few thousand rows at a time. */
export async function recorder(metadata: Metadata, { header, places }: ObjectTable) {
  // What EcoTaxa holds is known only from its own tables, so another's labels must not be stored in their place.
  const storedAs = (name: string) => (name === CATEGORY && places.status < 0 ? 'label' : name);
  const names = header.map((name) => storedAs(name.toLowerCase()));
  const finding = [places.id, places.file, places.rank];
  const isFirstOfName = (place: number) => names.indexOf(names[place]) === place;
  const named = [...names.keys()].filter((place) => names[place]);
  const stored = named.filter((place) => isFirstOfName(place) && !finding.includes(place));
  // Baleen's own export has nothing but labels to give.
  const details = places.seen >= 0 ? stored.filter((place) => !OWN_COLUMNS.includes(names[place])) : stored;
  const known = new Set(await metadata.names());
  const others = details.filter((place) => place !== places.label);
  const fresh = others.filter((place) => !known.has(names[place]));
  const noRecords = (): Records => ({ ids: [], columns: new Map(stored.map((place) => [names[place], []])) });
  let records = noRecords();
  return {
    problems: named
      .filter((place) => !isFirstOfName(place))
      .map((place) => `Column ${place + 1} was left out, since an earlier one is also called “${header[place]}”.`),
    /** Whether a row says anything besides its label. */
    hasDetails: (row: string[]) => others.some((place) => row[place]),
    /** Whether it does so in a column that the project did not have. */
    hasNewDetails: (row: string[]) => fresh.some((place) => row[place]),
    add(id: string, row: string[]) {
      records.ids.push(id);
      for (const place of stored) records.columns.get(names[place])!.push(tidyCell(row[place]));
    },
    async flush(least: number) {
      if (records.ids.length < least || stored.length === 0) return;
      await metadata.add(records);
      records = noRecords();
    },
  };
}
