import type { Occasion } from '../matching/capture-histories.ts';

export interface History {
  id: string;
  history: string;
  sex?: string;
}

const text = (lines: string[]) => new Blob([lines.map((line) => `${line}\r\n`).join('')], { type: 'text/plain' });

/** MARK's input, with one group. Nothing in an id may end its comment or its line. */
export function writeInp(histories: History[], occasions: Occasion[]): Blob {
  return text([
    `/* occasions ${occasions.map(({ from, to }) => `${from} to ${to}`).join(', ')} */`,
    ...histories.map(({ id, history }) => `${history} 1; /* ${id.replace(/[*;\s]/g, '_')} */`),
  ]);
}

/** For RMark's import.chdata, with the field types n, f and f. */
export function writeRmark(histories: History[]): Blob {
  const field = (id: string) => id.replace(/[^\p{L}\p{N}._]/gu, '_');
  return text([
    'ch freq sex id',
    ...histories.map(({ id, history, sex }) => `${history} 1 ${sex?.[0]?.toUpperCase() ?? 'U'} ${field(id)}`),
  ]);
}
