import { readTruth } from '../../../../formats/photo-tables.ts';
import type { TableFile } from '../../../../formats/table-rows.ts';
import type { UnusedRow } from '../../../../storage/schema.ts';
import { messageOf } from '../../../core/jobs.ts';
import type { Match } from '../../parts.ts';
import { photoFinder } from './photo-finder.ts';
import { asSentence, reportOf, type TableReport } from './report.ts';

/** The truth only scores runs. Matching and review never see it. */
export async function importTruth(parts: Match<'images' | 'stores'>, file: TableFile): Promise<TableReport> {
  const rows = await readTruth(file);
  const find = await photoFinder(
    parts.images,
    rows.map(({ image }) => image),
  );
  const truth = new Map<string, string>();
  const unused = rows.flatMap(({ line, image: name, individual }): UnusedRow | [] => {
    try {
      const files = find(name);
      if (files.length === 0) return { sheet: '', line, name, outcome: 'waiting', reason: 'No photo has that name.' };
      const earlier = truth.get(files[0].path) ?? individual;
      if (earlier !== individual) throw new Error(`an earlier row says that it is ${earlier}`);
      for (const { path } of files) truth.set(path, individual);
      return [];
    } catch (error) {
      return { sheet: '', line, name, outcome: 'left out', reason: asSentence(messageOf(error)) };
    }
  });
  const report = reportOf(truth.size, unused, truth.size > 0);
  await parts.stores.truth.put(truth);
  return report;
}
