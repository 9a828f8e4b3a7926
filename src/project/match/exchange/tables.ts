import { readBoxes, readTruth } from '../../../formats/photo-tables.ts';
import type { TableFile } from '../../../formats/table-rows.ts';
import { MissingColumns, sheetsOf } from '../../../formats/table.ts';
import type { Box } from '../../../math/box.ts';
import { importCatalogue } from '../catalogue/known-animals.ts';
import { keepDetails } from '../crops/details.ts';
import { findAgain, type FindingParts } from '../crops/finding.ts';
import { checkBox, recrop } from '../crops/photos.ts';
import type { Match } from '../parts.ts';
import { useRows, type TableReport } from './photo-rows.ts';
import { decideFromTable } from './table-decision.ts';

export type { TableReport };

/** Replaces the crops of every photo that the table names, in one step that can be undone. */
export async function importBoxes(parts: FindingParts, file: TableFile, overrules = true): Promise<TableReport> {
  const boxes = new Map<number, Map<string, { box: Box }>>();
  const problems = await useRows(parts.images, await readBoxes(file), (row, [photo]) => {
    if ('problem' in row) throw new Error(row.problem);
    checkBox(row.box, photo);
    // Keyed by its numbers, so that a repeated row makes one crop.
    const own = boxes.get(photo.image) ?? new Map<string, { box: Box }>();
    own.set(JSON.stringify(row.box), { box: row.box });
    boxes.set(photo.image, own);
  });
  const changes = Array.from(boxes, ([image, own]) => recrop(parts, image, [...own.values()], true));
  problems.push(...(await decideFromTable(parts, 'crop', changes, overrules)));
  keepDetails(parts);
  // The finder has boxes to learn from now, and may have little left to find.
  if (parts.jobs.has('find')) await findAgain(parts);
  return { photos: boxes.size, problems };
}

/** The truth only scores runs. Matching and review never see it. */
export async function importTruth(parts: Match<'images' | 'stores'>, file: TableFile): Promise<TableReport> {
  const truth = new Map<string, string>();
  const problems = await useRows(parts.images, await readTruth(file), ({ individual }, files) => {
    const earlier = truth.get(files[0].path) ?? individual;
    if (earlier !== individual) throw new Error(`an earlier row says that it is ${earlier}`);
    for (const { path } of files) truth.set(path, individual);
  });
  await parts.stores.truth.put(truth);
  return { photos: truth.size, problems };
}

/** A dropped table is boxes, truth, or dates and places, by its header. */
export async function takeTable(
  parts: FindingParts & Match<'stores'>,
  file: TableFile,
  overrules: boolean,
): Promise<string[]> {
  const sheets = await sheetsOf(file);
  for (const take of [importBoxes, importTruth, importCatalogue]) {
    for (const sheet of sheets) {
      try {
        const { problems } = await take(parts, sheet, overrules);
        const others = sheets.filter((other) => other !== sheet);
        return [
          ...others.map(({ name }) => `The sheet “${name}” was left out. Save it as a file of its own.`),
          ...problems,
        ];
      } catch (error) {
        if (!(error instanceof MissingColumns)) throw error;
      }
    }
  }
  throw new Error(
    'Neither boxes (image, x0, y0, x1, y1), known animals (image, individual) nor dates (image, date) were in its header.',
  );
}
