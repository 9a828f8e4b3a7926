import { readNumbers } from '../../../formats/numbers.ts';
import { isUnknown } from '../counts/measures.ts';
import type { Sort } from '../parts.ts';
import type { Members } from './members.ts';

const NO_VALUE = /^(n\/?a|nan|null|none|unknown|-)?$/i;

export const isBlank = (cell = ''): boolean => NO_VALUE.test(cell) || isUnknown(Number(cell));

/** By sample, the different cells that its objects have. An object's cell is in the first column where it has one. */
export async function cellsBySample(
  { metadata }: Sort<'metadata'>,
  { ids, samples }: Members,
  names: string[],
): Promise<Map<string, string[]>> {
  const cells = new Map<string, Set<string>>();
  const isDone = new Uint8Array(ids.length);
  for (const name of names) {
    const column = await metadata.column(name);
    if (column.size === 0) continue;
    ids.forEach((id, i) => {
      const cell = column.get(id);
      if (isDone[i] || isBlank(cell)) return;
      isDone[i] = 1;
      cells.set(samples[i], (cells.get(samples[i]) ?? new Set<string>()).add(cell!));
    });
  }
  return new Map(Array.from(cells, ([sample, own]) => [sample, [...own]]));
}

/** The same as numbers. The whole column is read together, since it tells what a comma means. */
export async function numbersBySample(
  parts: Sort<'metadata'>,
  members: Members,
  names: string[],
): Promise<Map<string, number[]>> {
  const cells = await cellsBySample(parts, members, names);
  const all = [...new Set([...cells.values()].flat())];
  const numbers = readNumbers(all);
  const byCell = new Map(all.map((cell, i) => [cell, numbers[i]]));
  return new Map(Array.from(cells, ([sample, own]) => [sample, [...new Set(own.map((cell) => byCell.get(cell)!))]]));
}
