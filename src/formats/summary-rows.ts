// Spreadsheets often have a row of units under the header, and rows that sum up the others.

const SUMMARY = /^((grand |sub-?)?totals?|totale|sum|summe|gesamt|count|mean|average|median)\s*:?$/i;
/** A number, perhaps with a unit or a noun after it, or a dash for none. */
const FIGURE = /^([-+]?\d[\d\s.,'’]*(e[-+]?\d+)?(\s*%|\s+\S+)?|[-–—])$/i;

const BRACKETED = /^(\(.*\)|\[.*\])$/;
const UNIT =
  /^(units?:?|[-–—%°]|°?[CF]|deg(rees?)?|[nuµμmck]?m|[uµμm]?[lLg]|kg|px|pixels?|dbar|psu|s|min|h|utc|y{4}.?mm.?dd|hh:mm(:ss)?)$/i;

const filled = (row: string[]) => row.map((cell) => cell.trim()).filter(Boolean);

/** Such as `mm²`, `m^3` or `µm/px`. */
const isUnit = (cell: string) =>
  BRACKETED.test(cell) || cell.split('/').every((part) => UNIT.test(part.replace(/(?<=m|px)(\^?[23]|[²³])$/, '')));

/** Whether a row has nothing but a word such as “Total”, and then figures. */
export function isSummary(row: string[]): boolean {
  const first = row.find((cell) => cell?.trim()) ?? '';
  if (!SUMMARY.test(first.trim())) return false;
  const [, ...figures] = filled(row);
  return figures.every((cell) => FIGURE.test(cell));
}

export const isUnits = (row: string[]): boolean => filled(row).every(isUnit);
