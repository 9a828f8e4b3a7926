import { writeCsv } from '../../formats/csv.ts';
import type { ImportedFile } from '../../storage/image-store.ts';
import type { Core } from '../core/parts.ts';

/** What was imported and what was not, for the benchmark. Objects without an image come last, and have none in `images`. */
export async function importTables(
  { imports, images }: Core<'imports' | 'images'>,
  labelOf: (file: ImportedFile) => string,
) {
  const files = await images.allFiles();
  const objects = files.map((file) => [file.id ?? file.path, labelOf(file), file.width, file.height]);
  const skipped = (await imports.skipped()).map(({ path, reason }) => [path, reason]);
  const absent = new Map<string, string>();
  for (const { files, missing } of await imports.attachments()) {
    if (!missing) continue;
    for (const [id, label] of missing) absent.set(id, absent.get(id) || label);
    skipped.push([files[0].path, `${missing.length} of its objects came without their images`]);
  }
  const rows = [objects, Array.from(absent, (object) => [...object, '', ''])];
  return {
    images: files.map(({ image }) => image),
    tables: {
      'objects.csv': await writeCsv(['object_id', 'label', 'width', 'height'], rows, 'program'),
      'skipped.csv': await writeCsv(['path', 'reason'], [skipped], 'program'),
    },
  };
}
