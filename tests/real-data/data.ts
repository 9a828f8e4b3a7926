import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';

export const DATA = process.env.BALEEN_DATA ?? resolve(import.meta.dirname, '../../../shared/data');

/** A file of the real data, which is not part of the project. */
export const readData = (path) => readFileSync(resolve(DATA, path));
