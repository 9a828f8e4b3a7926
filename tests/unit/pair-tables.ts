import { PairTable } from '../../src/matching/pair-table.ts';

export const tableOf = (pairs) => PairTable.of((add) => pairs.forEach(({ a, b, score }) => add(a, b, score)));
