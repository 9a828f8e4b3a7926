import type { ImageStore } from '../../storage/image-store.ts';
import type { Attachment, Origin } from '../../storage/schema.ts';
import { matchCounter } from '../sort/exchange/table-preview.ts';
import { contentsOf, RAW } from './contents.ts';
import { fileKey, IMAGE, isData, sourcesOf, type Dropped, type ImportOptions } from './queue.ts';
import { planTables, type TablePlan } from './table-plans.ts';
import { undecodedNames, undecodedTable, type Undecoded } from './undecoded.ts';

/** How many of each thing a drop holds, going by names. */
export interface Survey {
  images: number;
  bins: number;
  runs: number;
  /** A FlowCam's masks, calibration frames and uncut collages. */
  auxiliary: number;
  ecotaxa: number;
  tables: number;
  features: number;
  trees: number;
  raw: number;
  others: number;
  /** The files for which the person has to name the encoding. */
  undecoded: Undecoded[];
  /** How its tables of objects would be read. */
  plans: TablePlan[];
}

/** With the `images` of a project, rows can find those too. */
export async function survey(dropped: Dropped[], options?: ImportOptions, images?: ImageStore): Promise<Survey> {
  const counts = {
    images: 0,
    bins: 0,
    runs: 0,
    auxiliary: 0,
    ecotaxa: 0,
    tables: 0,
    features: 0,
    trees: 0,
    raw: 0,
    others: 0,
  };
  const undecoded: Undecoded[] = [];
  const tables: Attachment[] = [];
  const incoming: Origin[][] = [];
  for (const source of sourcesOf(dropped, options)) {
    const contents = await contentsOf(source, (zip, names) => undecoded.push(undecodedNames(zip, names)));
    counts.bins += contents.bins;
    counts.runs += contents.runs;
    counts.auxiliary += contents.auxiliary;
    counts.images -= contents.auxiliary;
    const toName = new Set(undecoded.map(({ key }) => key));
    const listed = contents.images.filter((file) => toName.size === 0 || !toName.has(fileKey(file)));
    for (const { path } of listed) counts[IMAGE.test(path) ? 'images' : RAW.test(path) ? 'raw' : 'others']++;
    incoming.push(listed.filter(({ path, id }) => id ?? IMAGE.test(path)));
    for (const attachment of contents.attachments) {
      const { kind, source: name, files } = attachment;
      const [{ path }] = files;
      if (kind === 'tree') counts.trees++;
      else if (kind === 'features') counts.features++;
      else if (isData(path)) counts[/(^|\/)ecotaxa[^/]*$/i.test(path) ? 'ecotaxa' : 'tables']++;
      if (kind === 'table' && isData(path)) tables.push(attachment);
      for (const file of files) {
        const table = await undecodedTable(name, file);
        if (table) undecoded.push(table);
      }
    }
  }
  if (tables.length === 0) return { ...counts, undecoded, plans: [] };
  const countMatches = matchCounter((await images?.allFiles()) ?? [], incoming.flat());
  return { ...counts, undecoded, plans: await planTables(tables, countMatches) };
}
