import type { Bytes } from '../bytes.ts';
import type { Raster } from '../raster.ts';
import { decompress } from './codecs.ts';
import { toRaster } from './colour.ts';
import type { TiffPage } from './pages.ts';
import { readRow, rowBytesOf, sampleArray, samplesInBlock } from './samples.ts';

/** Puts a page together from its strips or tiles, which run left to right, top to bottom, and plane by plane. */
export async function readTiff(bytes: Bytes, page: TiffPage): Promise<Raster> {
  const { width, height, samples, blockWidth, blockHeight } = page;
  const values = sampleArray(page, width * height * samples);
  const across = Math.ceil(width / blockWidth);
  const down = Math.ceil(height / blockHeight);
  const rowBytes = rowBytesOf(page);
  // In a plane, one sample follows another a whole pixel later.
  const step = page.planar ? samples : 1;

  for (const [block, offset] of page.offsets.entries()) {
    const left = (block % across) * blockWidth;
    const top = (Math.floor(block / across) % down) * blockHeight;
    const plane = Math.floor(block / (across * down));
    const rows = Math.min(blockHeight, height - top);
    const count = Math.min(blockWidth, width - left) * samplesInBlock(page);
    const data = await decompress(bytes.subarray(offset, offset + page.lengths[block]), page, rows);
    if (data.length < rows * rowBytes) throw new RangeError('A block has too few pixels');
    for (let y = 0; y < rows; y++) {
      const sample = readRow(data.subarray(y * rowBytes, (y + 1) * rowBytes), page);
      const start = ((top + y) * width + left) * samples + plane;
      for (let i = 0; i < count; i++) values[start + i * step] = sample(i);
    }
  }
  return toRaster(values, page);
}
