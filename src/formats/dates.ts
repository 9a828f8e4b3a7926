const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const TIME = /(?:T|\s)(\d{1,2}):(\d\d)(?::\d\d(?:\.\d+)?)?\s*([ap]m)?\s*(?:Z|UTC|[+-]\d\d:?\d\d)?$/i;
const TWO_THEN_YEAR = /^(\d{1,2})([-/.])\s?(\d{1,2})\2\s?(\d{4})$/;

const bare = (cell: string) => cell.normalize('NFKC').trim().replace(TIME, '').replace(/,$/, '').trim();
const two = (value: number | string) => String(value).padStart(2, '0');

/**
 * Reads a column's dates as `2014`, `2014-08` or `2014-08-03`, with any time of day. Whether 03/08/2014 starts with its
 * day goes by the column's other dates, and it is refused if they do not tell.
 */
export function dateReader(cells: string[]): (cell: string) => { date: string; time?: string } {
  const forms = cells.map((cell) => bare(cell).match(TWO_THEN_YEAR)).filter((found) => !!found);
  const [dayFirst, monthFirst] = [1, 3].map((place) => forms.some((found) => Number(found[place]) > 12));

  function partsOf(text: string): (string | undefined)[] | undefined {
    const yearFirst =
      text.match(/^(\d{4})(?:[-/.:](\d{1,2})(?:[-/.:](\d{1,2}))?)?$/) ?? text.match(/^(\d{4})(\d\d)(\d\d)$/);
    if (yearFirst) return yearFirst.slice(1);
    const [, first, mark, second, year] = text.match(TWO_THEN_YEAR) ?? [];
    if (year) {
      const startsWithDay = Number(first) > 12 || (Number(second) <= 12 && (mark === '.' || (dayFirst && !monthFirst)));
      if (!startsWithDay && Number(first) !== Number(second) && Number(second) <= 12 && dayFirst === monthFirst)
        throw new Error(`“${text}” could start with its day or its month; write it as year-month-day`);
      return startsWithDay ? [year, second, first] : [year, first, second];
    }
    const month = (text.toLowerCase().match(/[a-z]{3,}/g) ?? [])
      .map((word) => MONTHS.indexOf(word.slice(0, 3)) + 1)
      .find(Boolean);
    const numbers = text.match(/\d+/g) ?? [];
    const named = numbers.find(({ length }) => length === 4);
    return month && named && numbers.length < 3
      ? [named, String(month), numbers.find(({ length }) => length < 3)]
      : undefined;
  }

  return (cell) => {
    const [year, month, day] = partsOf(bare(cell)) ?? [];
    const date = [year, month, day]
      .filter((part) => part !== undefined)
      .map(two)
      .join('-');
    const real = new Date(Date.UTC(Number(year), Number(month ?? 1) - 1, Number(day ?? 1)));
    if (!year || !real.toISOString().startsWith(date))
      throw new Error(`“${cell}” is not a date; write it as year-month-day`);
    const [, hour, minutes, half] = cell.trim().match(TIME) ?? [];
    const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
    return { date, ...(hour && hours < 24 && Number(minutes) < 60 && { time: `${two(hours)}:${minutes}` }) };
  };
}
