import type { UnusedRow } from '../../../../storage/schema.ts';

/** What became of a table that the person chose with a button. Such a table does not wait for photos. */
export interface TableReport {
  photos: number;
  /** A sentence for each row that could not be used. */
  problems: string[];
  /** What else the person should know, if anything. */
  notes?: string[];
}

export const asSentence = (reason: string): string =>
  reason[0].toUpperCase() + reason.slice(1).replace(/(?<![.?])$/, '.');

/** Throws unless some row `isUsable`. */
export function reportOf(photos: number, unused: UnusedRow[], isUsable: boolean, notes: string[] = []): TableReport {
  if (!isUsable && unused.length > 0 && unused.every(({ outcome }) => outcome === 'waiting'))
    throw new Error(`None of the table’s photos is in the project, such as “${unused[0].name}”. Add the photos first.`);
  const problems = unused
    .filter(({ outcome }) => outcome !== 'unchanged')
    .map(({ sheet, line, name, reason }) => {
      const place = sheet ? `${sheet}, row ${line}` : `Row ${line}`;
      return `${place}, “${name}”: ${reason.replace(/^(?!Baleen)./, (first) => first.toLowerCase())}`;
    });
  if (!isUsable) throw new Error(`No row of the table could be used. ${problems.at(0) ?? ''}`.trim());
  return { photos, problems, notes: notes.length > 0 ? notes : undefined };
}
