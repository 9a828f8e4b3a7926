const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const TIME = /(?:T|\s)(\d{1,2}):(\d\d)(?::\d\d(?:\.\d+)?)?\s*([ap]m)?\s*(?:Z|UTC|[+-]\d\d:?\d\d)?$/i;
const TWO_THEN_YEAR = /^(\d{1,2})([-/.])\s?(\d{1,2})\2\s?(\d{4})$/;

type DateParts = [year?: string, month?: string, day?: string];
/** Whether a column's dates start with the day or with the month, if it tells. */
type Order = 'day' | 'month' | undefined;

const withoutTime = (cell: string) => cell.normalize('NFKC').trim().replace(TIME, '').replace(/,$/, '').trim();
const twoDigits = (value: number | string) => String(value).padStart(2, '0');

/** A number over 12 can only be a day. */
function orderIn(cells: string[]): Order {
  const dates = cells.map((cell) => withoutTime(cell).match(TWO_THEN_YEAR)).filter((found) => found !== null);
  const hasDayFirst = dates.some(([, first]) => Number(first) > 12);
  const hasDaySecond = dates.some(([, , , second]) => Number(second) > 12);
  if (hasDayFirst === hasDaySecond) return undefined;
  return hasDayFirst ? 'day' : 'month';
}

/** Such as 2014-08-03, 2014/8 or 20140803. */
function readYearFirst(text: string): DateParts | undefined {
  const found = text.match(/^(\d{4})(?:[-/.:](\d{1,2})(?:[-/.:](\d{1,2}))?)?$/) ?? text.match(/^(\d{4})(\d\d)(\d\d)$/);
  return found ? [found[1], found[2], found[3]] : undefined;
}

/** Such as 03/08/2014 or 3.8.2014. */
function readYearLast(text: string, order: Order): DateParts | undefined {
  const found = text.match(TWO_THEN_YEAR);
  if (!found) return undefined;
  const [, first, separator, second, year] = found;
  const dayFirst: DateParts = [year, second, first];
  const monthFirst: DateParts = [year, first, second];
  if (Number(first) > 12) return dayFirst;
  if (Number(second) > 12) return monthFirst;
  // Where dates are written with full stops, the day comes first.
  if (separator === '.' || order === 'day') return dayFirst;
  if (order === 'month' || Number(first) === Number(second)) return monthFirst;
  throw new Error(`“${text}” could start with its day or its month; write it as year-month-day`);
}

/** Such as 3 Aug 2014 or August 2014. */
function readNamedMonth(text: string): DateParts | undefined {
  const words = text.toLowerCase().match(/[a-z]{3,}/g) ?? [];
  const month = words.map((word) => MONTHS.indexOf(word.slice(0, 3)) + 1).find((number) => number > 0);
  const numbers = text.match(/\d+/g) ?? [];
  const year = numbers.find(({ length }) => length === 4);
  const day = numbers.find(({ length }) => length < 3);
  if (!month || !year || numbers.length > 2) return undefined;
  return [year, String(month), day];
}

/** The time of day at the end of a cell, as 14:05. */
function readTime(cell: string): string | undefined {
  const found = cell.trim().match(TIME);
  if (!found) return undefined;
  const [, hour, minutes, meridiem] = found;
  let hours = Number(hour);
  if (meridiem) hours = (hours % 12) + (meridiem.toLowerCase() === 'pm' ? 12 : 0);
  return hours < 24 && Number(minutes) < 60 ? `${twoDigits(hours)}:${minutes}` : undefined;
}

/**
 * Reads a column's dates as `2014`, `2014-08` or `2014-08-03`, with any time of day. Whether 03/08/2014 starts with its
 * day goes by the column's other dates, and it is refused if they do not tell.
 */
export function dateReader(cells: string[]): (cell: string) => { date: string; time?: string } {
  const order = orderIn(cells);
  return (cell) => {
    const text = withoutTime(cell);
    const [year, month, day] = readYearFirst(text) ?? readYearLast(text, order) ?? readNamedMonth(text) ?? [];
    const parts = [year, month, day].filter((part) => part !== undefined);
    const date = parts.map(twoDigits).join('-');
    // A day that does not exist, such as 30 February, rolls over and so comes back changed.
    const rolledOver = new Date(Date.UTC(Number(year), Number(month ?? 1) - 1, Number(day ?? 1)));
    if (!year || !rolledOver.toISOString().startsWith(date)) {
      throw new Error(`“${cell}” is not a date; write it as year-month-day`);
    }
    const time = readTime(cell);
    return time ? { date, time } : { date };
  };
}
