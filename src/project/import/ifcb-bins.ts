import { writeCsv } from '../../formats/csv.ts';
import { binMetadata, readAdc, roiAsPng } from '../../formats/ifcb.ts';
import { blobOf } from './listing.ts';
import { folderPath, type Incoming } from './queue.ts';

/** Images are read in order, so one bin's pixels are enough to hold. */
let open: { roi: Incoming; bytes: Promise<Uint8Array> } | undefined;

/** A bin's images, and a table of what it says about them. `parts` are the files with one stem. */
export async function openBin(parts: Incoming[]): Promise<{ images: Incoming[]; table: Blob }> {
  const [adc, roi, hdr] = ['.adc', '.roi', '.hdr'].map((ending) =>
    parts.find(({ path }) => path.toLowerCase().endsWith(ending)),
  );
  if (!adc || !roi) throw new Error('An IFCB bin needs both its .adc and its .roi file');
  const folder = folderPath(adc.path);
  const stem = adc.path.slice(folder.length, -4);
  const rois = readAdc(stem, await (await blobOf(adc)).text());
  const images = rois.map((place) => ({
    source: adc.source,
    path: `${folder}${place.id}.png`,
    id: place.id,
    size: place.width * place.height || 0,
    async read() {
      if (open?.roi !== roi) open = { roi, bytes: roi.read() };
      return roiAsPng(await open.bytes, place);
    },
  }));
  const metadata = binMetadata(stem, hdr ? await (await blobOf(hdr)).text() : '');
  const rows = rois.map(({ id }) => [id, ...Object.values(metadata)]);
  return { images, table: await writeCsv(['object_id', ...Object.keys(metadata)], [rows], 'program') };
}
