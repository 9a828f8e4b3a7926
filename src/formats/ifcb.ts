import { max, min, sum } from 'd3-array';
import Papa from 'papaparse';

const NEW_STYLE = /^D(\d{8})T(\d{6})_IFCB\d+/i;
const OLD_STYLE = /^IFCB\d+_\d{4}_\d{3}_\d{6}/i;
/** Where x is in a row. It is followed by y, width, height and the start byte. */
const X_COLUMN = { old: 9, new: 13 };

/** A region of interest: one image, with its place in the camera's frame and in the .roi file. */
export interface Roi {
  id: string;
  trigger: number;
  x: number;
  y: number;
  width: number;
  height: number;
  start: number;
  /** Its row is not whole, so none of its numbers can be trusted. */
  damaged: boolean;
}

/** A bin's .adc file. */
export interface Adc {
  stem: string;
  style: 'old' | 'new';
  /** A cell that is no number is NaN. */
  rows: number[][];
  rois: Roi[];
}

/** The stem decides the layout, and an id counts the rows that have no image too. */
export function readAdc(stem: string, text: string): Adc {
  if (!NEW_STYLE.test(stem) && !OLD_STYLE.test(stem)) {
    throw new Error('An IFCB bin needs its original name, such as D20130526T095207_IFCB013');
  }
  const style = NEW_STYLE.test(stem) ? 'new' : 'old';
  const lines = Papa.parse<string[]>(text, { delimiter: ',', skipEmptyLines: 'greedy' }).data;
  const rows = lines.map((cells) => cells.map((cell) => (cell.trim() ? Number(cell) : NaN)));
  const rois = rows.flatMap((row, index) => {
    const [x, y, width, height, start] = row.slice(X_COLUMN[style]);
    const isCounted = [width, height, start].every((value) => Number.isInteger(value) && value >= 0);
    // A row that was cut within its start byte still has a number there, but fewer cells than the first row.
    const damaged = !isCounted || row.length !== rows[0].length;
    if (!damaged && width * height === 0) return [];
    const id = `${stem}_${String(index + 1).padStart(5, '0')}`;
    return { id, trigger: row[0], x, y, width, height, start, damaged };
  });
  return { stem, style, rows, rois };
}

const areaOf = ({ width, height }: Roi) => width * height;

/** Why the image cannot be read from a .roi file of that length, if so. */
export function roiFault(roi: Roi, roiLength: number): string | undefined {
  if (roi.damaged) return 'Its row of the .adc file is damaged or cut short';
  if (roi.start + areaOf(roi) > roiLength) return 'The .roi file is cut short';
}

/** Why some of the bin's objects are lost, if so. Its volume then says nothing about the others. */
export function binFault({ rois }: Adc, roiLength: number): string | undefined {
  if (rois.some(({ damaged }) => damaged)) return 'The .adc file is damaged or cut short';
  const end = max(rois, (roi) => roi.start + areaOf(roi)) ?? 0;
  if (end > roiLength) return 'The .roi file is cut short';
  // Old instruments write one spare byte. Any more are the pixels of rows that are gone, from the end or between.
  const gaps = end - sum(rois, areaOf);
  if (roiLength > end + 1 || (gaps > 1 && gaps >= min(rois, areaOf)!)) {
    return 'The .adc file lacks rows for some images of the .roi file';
  }
}

/** When a new-style bin was sampled, under EcoTaxa's column names. */
export function binTime(stem: string): Record<string, string> {
  const [, date, time] = stem.match(NEW_STYLE) ?? [];
  if (date) return { object_date: date, object_time: time };
  if (!OLD_STYLE.test(stem)) return {};
  // An old bin's name counts the days of its year.
  const [, year, day, oldTime] = stem.split('_');
  const calendarDay = new Date(Date.UTC(Number(year), 0, Number(day))).toISOString().slice(0, 10);
  return { object_date: calendarDay.replaceAll('-', ''), object_time: oldTime.slice(0, 6) };
}
