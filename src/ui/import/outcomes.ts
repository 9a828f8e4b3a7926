import { sum } from 'd3-array';
import type { FileReport, Outcome } from '../../storage/schema.ts';
import { number } from '../core/wording.ts';

type Counts = Record<Outcome, number>;

export const totalOf = (counts: Counts): number => sum(Object.values(counts));

export function addCounts(reports: FileReport[]): Counts {
  const of = (outcome: Outcome) => sum(reports, ({ counts }) => counts?.[outcome]);
  return { used: of('used'), unchanged: of('unchanged'), waiting: of('waiting'), 'left out': of('left out') };
}

export function describeCounts(counts: Counts): string {
  const parts: [rows: number, text: string][] = [
    [counts.unchanged, 'unchanged'],
    [counts.waiting, 'waiting for an image'],
    [counts['left out'], 'left out'],
  ];
  const others = parts.filter(([rows]) => rows > 0).map(([rows, text]) => `${number(rows)} ${text}`);
  return [`${number(counts.used)} used`, ...others].join(', ');
}
