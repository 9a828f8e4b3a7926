const GROUPED = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;

/**
 * Reads numbers with a decimal point or comma. One like 1,050 could be either, so it goes by the table's other numbers,
 * and is refused if they do not tell.
 */
export function numberReader(cells: string[], delimiter: string): (cell: string) => number {
  const bare = (cell: string) =>
    cell
      .normalize('NFKC')
      .replace(/[\s'’]/g, '')
      .replace('−', '-');
  const marks = new Set(
    cells
      .map(bare)
      .filter((cell) => !GROUPED.test(cell))
      .flatMap((cell) => cell.match(/([.,])\d+$/)?.[1] ?? []),
  );
  const decimal = marks.size === 1 ? [...marks][0] : undefined;

  return (cell) => {
    let text = bare(cell);
    let mark = text.match(/([.,])\d*(e[+-]?\d+)?$/i)?.[1];
    if (GROUPED.test(text)) {
      // A table with semicolons comes from a country where a full stop may group thousands.
      const isLikelyDecimalPoint = mark === '.' && delimiter !== ';';
      mark = decimal ?? (isLikelyDecimalPoint ? '.' : undefined);
      if (!mark) throw new Error(`“${cell}” could have a decimal or a thousands separator; write it without one`);
    }
    text = mark === ',' ? text.replaceAll('.', '').replace(',', '.') : text.replaceAll(',', '');
    if (!/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text)) throw new Error(`“${cell}” is not a number`);
    return Number(text);
  };
}

/** A column's numbers. A blank, a word such as NA, or a number that could be read two ways gives NaN. */
export function readNumbers(cells: readonly (string | undefined)[]): Float64Array {
  // Instruments write decimal points, so a column that never says otherwise is taken to have them.
  const read = numberReader(
    cells.filter((cell) => cell !== undefined),
    '\t',
  );
  return Float64Array.from(cells, (cell) => {
    if (!cell || !/\p{Nd}/u.test(cell)) return NaN;
    try {
      return read(cell);
    } catch {
      return NaN;
    }
  });
}

/** For a table. What is not a number is an empty cell. */
export const sixDigits = (value: number): number | '' => (Number.isFinite(value) ? Number(value.toPrecision(6)) : '');
