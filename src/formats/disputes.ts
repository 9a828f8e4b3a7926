import { chunk } from 'es-toolkit';
import type { SingleDetail } from '../matching/record/individual.ts';
import { sexIn, statusIn, yearIn } from './catalogue-cells.ts';
import { readIds, writeIds } from './catalogue-columns.ts';

// The catalogue CSV's cell of the details on which merged individuals disagree: `MN1 sex=female MN2 sex=male`.

/** What was recorded under one id. A mother is named by her id. */
export interface DisputedValue {
  id: string;
  field: SingleDetail;
  value: string;
}

const DETAILS: Record<SingleDetail, { heading: string; read: (cell: string) => string | undefined }> = {
  sex: { heading: 'sex', read: sexIn },
  birthYear: { heading: 'birth_year', read: yearIn },
  status: { heading: 'life_status', read: statusIn },
  mother: { heading: 'mother', read: (cell) => cell },
};

export const writeDisputed = (values: DisputedValue[]): string =>
  writeIds(values.flatMap(({ id, field, value }) => [id, `${DETAILS[field].heading}=${value}`]));

/** Nothing if any part of the cell cannot be read. */
export function readDisputed(cell: string): DisputedValue[] | undefined {
  const values = chunk(readIds(cell), 2).map(([id, said = '']) => {
    const [heading, ...rest] = said.split('=');
    const field = (Object.keys(DETAILS) as SingleDetail[]).find((field) => DETAILS[field].heading === heading);
    const value = field && DETAILS[field].read(rest.join('='));
    return field && value ? { id, field, value } : undefined;
  });
  return values.every((value) => value !== undefined) ? values : undefined;
}
