import { group } from 'd3-array';
import { TREE_FILES } from '../../formats/morphocluster.ts';
import { isTextTable } from '../../formats/object-table.ts';
import type { Join } from '../../formats/table-rows.ts';
import type { Attachment } from '../../storage/schema.ts';
import { messageOf } from '../core/jobs.ts';
import { flowCamReasons, isParticleList } from './flowcam-files.ts';
import { nameOf, type InstrumentSample } from './instruments.ts';
import { blobOf, listFiles, unusable, type OnUnmarkedNames } from './listing.ts';
import { fileKey, folderPath, isData, joinKey, type Incoming, type Source } from './queue.ts';

export interface Contents {
  /** With whatever is not recognised as anything else, which the import then lists as skipped. */
  images: Incoming[];
  attachments: Attachment[];
  /** IFCB bins and FlowCam runs. Their objects are among the images. */
  bins: number;
  runs: number;
  /** The files that those were made of. */
  unpacked: Incoming[];
  /** How many of the images are a FlowCam's masks, frames and uncut collages, which the import skips. */
  auxiliary: number;
}

export const RAW = /\.(cr[23w]|nef|nrw|arw|sr[f2]|orf|raf|rw2|pef|dng|srw|x3f|3fr|iiq)$/i;
const BIN_PART = /\.(adc|roi|hdr)$/i;

/** The files of one folder that belong together. A table that is none of these stands alone. */
function attachmentsAmong(files: Incoming[]): [Attachment['kind'], Incoming[]][] {
  const left = new Set(files);
  function take(pattern: RegExp | string[], most = Infinity): Incoming[] {
    const fits = (name: string) => (Array.isArray(pattern) ? pattern.includes(name) : pattern.test(name));
    const taken = [...left].filter((file) => fits(nameOf(file))).slice(0, most);
    for (const file of taken) left.delete(file);
    return taken;
  }
  const found: ReturnType<typeof attachmentsAmong> = [];
  if (files.some((file) => nameOf(file) === TREE_FILES[0])) found.push(['tree', take(TREE_FILES)]);
  const arrays = [...take(['features.npy']), ...take(/\.npy$/)];
  if (arrays.length > 0) {
    const list = [/(ids?|index|names|paths)\.([ct]sv|txt)$/, /^(?!ecotaxa|readme).*\.txt$/, /\.[ct]sv$/].find(
      (pattern) => [...left].some((file) => pattern.test(nameOf(file))),
    );
    found.push(['features', [arrays[0], ...(list ? take(list, 1) : [])]]);
  }
  const parts = take(/\.parquet$/);
  if (parts.length > 0) found.push(['features', parts]);
  for (const file of take(/\.(h5|hdf5?)$/)) found.push(['features', [file]]);
  for (const file of take(/\.([ct]sv(\.gz)?|xlsx)$|^ecotaxa.*\.txt$/)) found.push(['table', [file]]);
  return found;
}

/** Tells a source's files apart by their names. */
export async function contentsOf(source: Source, onUnmarkedNames?: OnUnmarkedNames): Promise<Contents> {
  const { options, encoding } = source.progress;
  const all = await listFiles(source, onUnmarkedNames);
  const used = new Set<Incoming>();
  const contents: Contents = { images: [], attachments: [], bins: 0, runs: 0, unpacked: [], auxiliary: 0 };
  const fail = (file: Incoming) => (error: unknown) => void contents.images.push(unusable(file, messageOf(error)));
  const tableFileOf = async (part: Incoming) => ({
    path: part.path,
    blob: await blobOf(part),
    encoding: options?.[fileKey(part)] ?? encoding,
    join: options?.[joinKey(part)] as Join | undefined,
  });

  const data = all.filter(({ path, open }) => open && (isData(path) || path.endsWith('meta.json')));
  for (const [kind, parts] of [...group(data, ({ path }) => folderPath(path)).values()].flatMap(attachmentsAmong)) {
    for (const part of parts) used.add(part);
    await Promise.all(parts.map(tableFileOf)).then(
      (files) => contents.attachments.push({ kind, source: parts[0].source, files }),
      fail(parts[0]),
    );
  }

  for (const part of data.filter((file) => !used.has(file) && /\.txt$/i.test(file.path))) {
    // One that cannot be opened is listed with the other unusable files.
    const file = await tableFileOf(part).catch(() => undefined);
    if (!file || !(await isTextTable(file).catch(() => false))) continue;
    used.add(part);
    contents.attachments.push({ kind: 'table', source: part.source, files: [file] });
  }

  function addSample({ images, table }: InstrumentSample, parts: Incoming[]): void {
    for (const image of images) contents.images.push(image);
    if (table) contents.attachments.push({ kind: 'table', source: parts[0].source, files: [table] });
    for (const part of parts) {
      used.add(part);
      contents.unpacked.push(part);
    }
  }
  const binParts = all.filter(({ path }) => BIN_PART.test(path));
  for (const parts of group(binParts, ({ path }) => path.slice(0, -4)).values()) {
    for (const part of parts) used.add(part);
    const bin = await (await import('./ifcb-bins.ts')).openBin(parts).catch(fail(parts[0]));
    if (!bin) continue;
    contents.bins++;
    addSample(bin, parts);
  }
  const folders = group(all, ({ path }) => folderPath(path));
  for (const list of all.filter(isParticleList)) {
    used.add(list);
    const neighbours = folders.get(folderPath(list.path))!;
    const run = await (await import('./flowcam-runs.ts')).openRun(list, neighbours).catch(fail(list));
    if (!run) continue;
    contents.runs++;
    addSample(run, [list, ...run.collages]);
  }

  const reasons = new Map([...folders.values()].flatMap((files) => flowCamReasons(files, used)));
  const raw = 'Camera RAW is not read. Export it as JPEG or TIFF from your photo software, and drop those';
  for (const file of all) {
    if (used.has(file)) continue;
    if (reasons.has(file)) contents.auxiliary++;
    const reason = RAW.test(file.path) ? raw : reasons.get(file);
    contents.images.push(reason ? unusable(file, reason) : file);
  }
  return contents;
}
