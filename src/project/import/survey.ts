import { prescribedEncoding } from '../../formats/object-table.ts';
import { NotText, textOf } from '../../formats/table-rows.ts';
import { contentsOf, RAW } from './contents.ts';
import { IMAGE, sourcesOf, type Dropped } from './queue.ts';

/** How many of each thing a drop holds, going by names. */
export interface Survey {
  images: number;
  bins: number;
  ecotaxa: number;
  tables: number;
  features: number;
  trees: number;
  raw: number;
  others: number;
  /** The first table that is not UTF-8, for which the person has to name the encoding. */
  notUtf8?: { path: string; bytes?: Uint8Array };
}

export async function survey(dropped: Dropped[]): Promise<Survey> {
  const found: Survey = { images: 0, bins: 0, ecotaxa: 0, tables: 0, features: 0, trees: 0, raw: 0, others: 0 };
  for (const source of sourcesOf(dropped)) {
    const { images, attachments, bins } = await contentsOf(source);
    found.bins += bins;
    for (const { path } of images) found[IMAGE.test(path) ? 'images' : RAW.test(path) ? 'raw' : 'others']++;
    for (const { kind, files } of attachments) {
      const [{ path }] = files;
      if (kind !== 'table') found[kind === 'tree' ? 'trees' : kind]++;
      if (kind !== 'table' || path.endsWith('.adc')) continue;
      found[/(^|\/)ecotaxa[^/]*$/i.test(path) ? 'ecotaxa' : 'tables']++;
      if (found.notUtf8 || /\.xlsx$/i.test(path) || prescribedEncoding(path)) continue;
      try {
        for await (const text of textOf(files[0])) void text;
      } catch (error) {
        if (error instanceof NotText) found.notUtf8 = { path, bytes: error.bytes };
      }
    }
  }
  return found;
}
