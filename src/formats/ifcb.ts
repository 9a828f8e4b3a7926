import { encode } from 'fast-png';
import Papa from 'papaparse';

const NEW_STYLE = /^D(\d{8})T(\d{6})_IFCB\d+/i;
const OLD_STYLE = /^IFCB\d+_\d{4}_\d{3}_\d{6}/i;
const FLOW_ML_A_MINUTE = 0.25;

export interface Roi {
  id: string;
  width: number;
  height: number;
  start: number;
}

/** A bin's images. The stem decides the layout, and an id counts the rows that have no image too. */
export function readAdc(stem: string, text: string): Roi[] {
  const widthColumn = NEW_STYLE.test(stem) ? 15 : OLD_STYLE.test(stem) ? 11 : undefined;
  if (!widthColumn) throw new Error('An IFCB bin needs its original name, such as D20130526T095207_IFCB013');
  return Papa.parse<string[]>(text, { delimiter: ',', skipEmptyLines: true }).data.flatMap((row, index) => {
    const [width, height, start] = [0, 1, 2].map((offset) => Number(row[widthColumn + offset] || NaN));
    return width === 0 || height === 0
      ? []
      : { id: `${stem}_${String(index + 1).padStart(5, '0')}`, width, height, start };
  });
}

export function roiAsPng(roiFile: Uint8Array, { width, height, start }: Roi): Uint8Array<ArrayBuffer> {
  if (![width, height, start].every((value) => Number.isInteger(value) && value >= 0))
    throw new Error('Its row of the .adc file is damaged or cut short');
  if (start + width * height > roiFile.length) throw new Error('The .roi file is cut short');
  const data = roiFile.subarray(start, start + width * height);
  return encode({ width, height, data, channels: 1, depth: 8 }, { zlib: { level: 1 } }) as Uint8Array<ArrayBuffer>;
}

/** What a bin says of its sample, under EcoTaxa's kind of column names. Old headers give no volume. */
export function binMetadata(stem: string, header: string): Record<string, string> {
  const seconds = (key: string) => Number(header.match(new RegExp(`^${key}:\\s*([\\d.]+)`, 'm'))?.[1]);
  const millilitres = ((seconds('runTime') - seconds('inhibitTime')) / 60) * FLOW_ML_A_MINUTE;
  const [, date, time] = stem.match(NEW_STYLE) ?? [];
  return {
    sample_id: stem,
    ...(date && { object_date: date, object_time: time }),
    ...(millilitres > 0 && { sample_volume_ml: millilitres.toFixed(6) }),
  };
}
