import { encode } from 'fast-png';
import { writeCsv } from '../../formats/csv.ts';
import { imageOf, objectsOf, type IfcbObject } from '../../formats/ifcb-stitching.ts';
import { volumeAnalysed } from '../../formats/ifcb-volume.ts';
import { binFault, binTime, readAdc, roiFault } from '../../formats/ifcb.ts';
import type { Bytes } from '../../images/bytes.ts';
import { SAMPLE_FAULT, STITCHED_WITH, withoutConcentration, type InstrumentSample } from './instruments.ts';
import { blobOf, unusable } from './listing.ts';
import { folderPath, type Incoming } from './queue.ts';

/** Images are read in order, so one bin's pixels are enough to hold. */
let open: { roi: Incoming; bytes: Promise<Uint8Array> } | undefined;

async function pngOf(object: IfcbObject, roi: Incoming): Promise<Bytes> {
  if (open?.roi !== roi) open = { roi, bytes: roi.read() };
  const image = imageOf(object, await open.bytes);
  return encode({ ...image, channels: 1, depth: 8 }, { zlib: { level: 1 } }) as Bytes;
}

/** `parts` are the files with one stem. */
export async function openBin(parts: Incoming[]): Promise<InstrumentSample> {
  const [adcFile, roi, hdr] = ['.adc', '.roi', '.hdr'].map((ending) =>
    parts.find(({ path }) => path.toLowerCase().endsWith(ending)),
  );
  if (!adcFile || !roi) throw new Error('An IFCB bin needs both its .adc and its .roi file');
  const folder = folderPath(adcFile.path);
  const stem = adcFile.path.slice(folder.length, -4);
  const adc = readAdc(stem, await (await blobOf(adcFile)).text());
  const fault = binFault(adc, roi.size);
  const volume = fault ? undefined : volumeAnalysed(adc, hdr ? await (await blobOf(hdr)).text() : '');
  // Blanks are written too, since they replace what an earlier import of the bin stored.
  const sample = {
    sample_id: stem,
    ...binTime(stem),
    sample_volume_ml: volume?.toPrecision(7) ?? '',
    [SAMPLE_FAULT]: fault ?? '',
  };

  const images: Incoming[] = [];
  const rows: string[][] = [];
  for (const object of objectsOf(adc)) {
    const { first, others } = object;
    const origin = { source: roi.source, path: `${folder}${first.id}.png`, id: first.id };
    const reason = [first, ...others].map((part) => roiFault(part, roi.size)).find(Boolean);
    if (reason) {
      images.push(unusable(origin, reason));
    } else {
      images.push({ ...origin, size: first.width * first.height, read: () => pngOf(object, roi) });
      rows.push([first.id, others.map(({ id }) => id).join(' '), ...Object.values(sample)]);
    }
  }
  if (fault) images.push(unusable(roi, withoutConcentration(fault)));
  if (rows.length === 0) return { images };
  const blob = await writeCsv(['object_id', STITCHED_WITH, ...Object.keys(sample)], [rows], 'program');
  return { images, table: { path: `${folder}${stem}.adc`, blob } };
}
