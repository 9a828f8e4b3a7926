import { readBoxes, readTruth } from '../../../formats/photo-tables.ts';
import type { TableFile } from '../../../formats/table-rows.ts';
import { MissingColumns } from '../../../formats/table.ts';
import type { Box } from '../../../math/box.ts';
import type { ImportedFile } from '../../../storage/image-store.ts';
import { pathFinder } from '../../import/path-finder.ts';
import { messageOf } from '../../core/jobs.ts';
import { keepDetails } from '../crops/details.ts';
import { findAgain } from '../crops/finding.ts';
import { importCatalogue } from '../catalogue/known-animals.ts';
import type { MatchProject } from '../match-project.ts';
import { checkBox, recrop } from '../crops/photos.ts';

export interface TableReport {
  photos: number;
  /** A sentence for each row that could not be used. */
  problems: string[];
}

async function photoFinder({ images }: MatchProject): Promise<(name: string) => ImportedFile[]> {
  const find = pathFinder(await images.allFiles(), false);
  return (name) => {
    const found = find(name);
    if (found.length === 0) throw new Error('no photo has that name');
    if (found.some(({ image }) => image !== found[0].image))
      throw new Error('several photos have that name, so give its folder too');
    return found;
  };
}

/** Uses every row that can be, and throws only if none can. */
export async function useRows<Row extends { line: number; image: string }>(
  project: MatchProject,
  rows: Row[],
  use: (row: Row, files: ImportedFile[]) => void,
): Promise<string[]> {
  if (rows.length === 0) throw new Error('The table has a header but no rows.');
  const find = await photoFinder(project);
  const problems = rows.flatMap((row) => {
    try {
      use(row, find(row.image));
      return [];
    } catch (error) {
      const message = messageOf(error);
      return `Row ${row.line}, “${row.image}”: ${message[0].toLowerCase()}${message.slice(1)}.`;
    }
  });
  if (problems.length === rows.length) throw new Error(`No row of the table could be used. ${problems[0]}`);
  return problems;
}

/** Replaces the crops of every photo that the table names, in one step that can be undone. */
export async function importBoxes(project: MatchProject, file: TableFile): Promise<TableReport> {
  const boxes = new Map<number, Map<string, Box>>();
  const problems = await useRows(project, await readBoxes(file), (row, [photo]) => {
    if ('problem' in row) throw new Error(row.problem);
    checkBox(row.box, photo);
    boxes.set(photo.image, (boxes.get(photo.image) ?? new Map<string, Box>()).set(JSON.stringify(row.box), row.box));
  });
  await project.journal.decide(() => ({
    verb: 'crop',
    changes: Array.from(boxes, ([image, own]) =>
      recrop(
        project,
        image,
        Array.from(own.values(), (box) => ({ box })),
        true,
      ),
    ),
  }));
  keepDetails(project);
  // The finder has boxes to learn from now, and may have little left to find.
  if (project.jobs.has('find')) await findAgain(project);
  return { photos: boxes.size, problems };
}

/** The truth only scores runs. Matching and review never see it. */
export async function importTruth(project: MatchProject, file: TableFile): Promise<TableReport> {
  const truth = new Map<string, string>();
  const problems = await useRows(project, await readTruth(file), ({ individual }, files) => {
    const earlier = truth.get(files[0].path) ?? individual;
    if (earlier !== individual) throw new Error(`an earlier row says that it is ${earlier}`);
    for (const { path } of files) truth.set(path, individual);
  });
  await project.database.write(['truth'], (writing) => [writing.objectStore('truth').put(truth, 'project')]);
  return { photos: truth.size, problems };
}

/** A dropped table is boxes, truth, or dates and places, by its header. */
export async function takeTable(project: MatchProject, file: TableFile): Promise<string[]> {
  for (const take of [importBoxes, importTruth, importCatalogue]) {
    try {
      return (await take(project, file)).problems;
    } catch (error) {
      if (!(error instanceof MissingColumns)) throw error;
    }
  }
  throw new Error(
    'Neither boxes (image, x0, y0, x1, y1), known animals (image, individual) nor dates (image, date) were in its header.',
  );
}
