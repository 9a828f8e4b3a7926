// Scores of a job's files, with each object's folder as its true label.
import { readFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { group, groups, greatest, mean } from 'd3-array';
import Papa from 'papaparse';

const FEWEST_IN_A_FOUND_CLASS = 10;

const truthOf = ({ object_id }) => posix.basename(posix.dirname(object_id));
const rowsOf = async (out, name) =>
  Papa.parse(await readFile(join(out, name), 'utf8'), { header: true, skipEmptyLines: true }).data;
const accuracyOf = (rows) => mean(rows, (row) => Number(row.label === truthOf(row)));

export const examplesIn = async (file) => (file ? (await readFile(file, 'utf8')).split(/\r?\n/) : []);

/** A class is found if it is the commonest in a cluster of some size. */
export async function classesFound(out) {
  const sorted = (await rowsOf(out, 'labels.csv')).filter(({ cluster }) => cluster);
  const clusters = [...group(sorted, ({ cluster }) => cluster).values()];
  const large = clusters.filter(({ length }) => length >= FEWEST_IN_A_FOUND_CLASS);
  return new Set(large.map((members) => greatest(groups(members, truthOf), ([, own]) => own.length)[0])).size;
}

export async function scoreSuggestions({ out, train }) {
  const examples = new Set(await examplesIn(train));
  const others = (await rowsOf(out, 'suggestions.csv')).filter(({ object_id }) => !examples.has(object_id));
  const suggested = others.filter(({ label }) => label);
  return { coverage: suggested.length / others.length, precision: accuracyOf(suggested) };
}

export async function scorePredictions(out) {
  const rows = await rowsOf(out, 'predictions.csv');
  const sure = rows.filter(({ score }) => score > 0.9);
  return { accuracy: accuracyOf(rows), overNineTenths: sure.length / rows.length, accuracyOfThose: accuracyOf(sure) };
}
