import * as v from 'valibot';
import { readClassifier } from '../../formats/classifier.ts';
import type { MatchChange } from '../../matching/decisions.ts';
import { inputLength } from '../../sorting/learning/head.ts';
import { Database } from '../database.ts';
import { KeyIndex } from '../key-index.ts';
import type { Part } from '../migrations.ts';
import { decisionRecords, IMAGE_RECORDS, settingsSchema, type RecordSchema } from './record-schemas.ts';

/** Stored records that Baleen would not have written. The message says where. */
export class Unsound extends Error {}

function demand(condition: unknown, where: string): asserts condition {
  if (!condition) throw new Unsound(where);
}

async function checkRecords<P extends Part>(
  database: Database<P>,
  schemas: Record<string, RecordSchema>,
): Promise<void> {
  for (const [store, [keySchema, valueSchema]] of Object.entries(schemas)) {
    for await (const [key, value] of database.records(store))
      demand(v.is(keySchema, key) && v.is(valueSchema, value), store);
  }
}

async function checkLog({ read }: Database<'decisions'>): Promise<void> {
  const decisions = new Set<string>();
  const keys = await read.getAllKeys('log');
  for (const [i, entry] of (await read.getAll('log')).entries()) {
    demand(keys[i][0] === entry.time, 'log');
    const isDecision = 'changes' in entry;
    demand(isDecision ? !decisions.has(entry.id) : decisions.has(entry.target), 'log');
    if (!isDecision) continue;
    decisions.add(entry.id);
    for (const change of entry.changes)
      if (change.kind === 'predict') demand(change.scores.length === change.images.length, 'log');
  }
}

/** No change names an individual before one has made it. */
async function checkIndividuals({ read }: Database<'decisions'>): Promise<void> {
  const keys = new Set<string>();
  const isMade = (key?: string) => !key || keys.has(key);
  for (const entry of await read.getAll('log')) {
    const changes = 'changes' in entry ? (entry.changes as MatchChange[]) : [];
    for (const change of changes) if (change.kind === 'individual' && change.fields.id) keys.add(change.key);
    for (const change of changes) {
      if (change.kind === 'assign') demand(isMade(change.to?.individual), 'log');
      if (change.kind === 'individual')
        demand([change.key, change.fields.mergedInto, change.fields.mother].every(isMade), 'log');
    }
  }
}

/** Each bundle has its bytes, its index and its paths. Returns the images that they hold. */
async function checkBundles(database: Database<'images'>): Promise<KeyIndex> {
  const indexes = await database.read.getAll('index');
  const numbers = await database.read.getAllKeys('index');
  demand((await database.read.count('packs')) === indexes.length, 'packs');
  const bundles = await database.getMany('packs', numbers);
  const images = new KeyIndex();
  for (const [number, { keys, ends }] of indexes.entries()) {
    const origins = await database.read.get('origins', number);
    demand(numbers[number] === number && bundles[number]?.size === ends.at(-1), 'packs');
    demand(origins?.length === keys.length, 'origins');
    images.add(keys);
  }
  return images;
}

/** Each chunk of features has a row for each of its images, and one kind of features has one length. */
async function checkFeatures({ read }: Database<'images'>, images: KeyIndex): Promise<void> {
  const kinds = new Map<string, { chunks: number; columns: number }>();
  for (const [kind, chunk] of await read.getAllKeys('embedded')) {
    const keys = (await read.get('embedded', [kind, chunk]))!;
    const features = await read.get('features', [kind, chunk]);
    demand(features?.rows === keys.length && images.positionsOf(keys).length === keys.length, 'features');
    const { chunks, columns } = kinds.get(kind) ?? { chunks: 0, columns: features.columns };
    demand(chunk === chunks && features.columns === columns, 'features');
    kinds.set(kind, { chunks: chunks + 1, columns });
  }
  for (const head of await read.getAll('heads')) {
    const columns = kinds.get(head.featureKey)?.columns;
    demand(!columns || columns === inputLength(head), 'heads');
  }
}

async function checkImages(database: Database<'images'>): Promise<void> {
  await checkRecords(database, IMAGE_RECORDS);
  const images = await checkBundles(database);
  await checkFeatures(database, images);
  for (const file of await database.getMany('classifiers', ['earlier', 'own']))
    demand(!file || (await readClassifier(file).catch(() => undefined)), 'classifiers');
  for (const { key } of await database.read.getAll('copies')) demand(images.find(key) !== undefined, 'copies');
  const rowChunks = new Set(await database.read.getAllKeys('rows'));
  for (const [, chunk] of await database.read.getAllKeys('columns')) demand(rowChunks.has(chunk), 'columns');
}

async function checkDecisions(database: Database<'decisions'>): Promise<void> {
  const settings = await database.read.get('settings', 'project');
  demand(settings && v.is(settingsSchema, settings), 'settings');
  await checkRecords(database, decisionRecords(settings.kind));
  await checkLog(database);
  if (settings.kind === 'match') await checkIndividuals(database);
  for (const { kind } of await database.read.getAll('proposals')) demand(kind === settings.kind, 'proposals');
}

/** Migrates those parts of a stored project, and throws `Unsound` unless every record is right and fits the others. */
export async function checkIntegrity(id: string, parts: Part[]): Promise<void> {
  await Database.using(id, 'decisions', checkDecisions);
  if (parts.includes('images')) await Database.using(id, 'images', checkImages);
}
