import type { StoreKey, StoreNames, StoreValue } from 'idb';
import type { Database, Schemas } from './database.ts';
import type { Part } from './migrations.ts';

/** The records of one object store. Where keys are pairs, `first` limits a read to those that begin with it. */
export interface Table<Key, Value> {
  get(key: Key): Promise<Value | undefined>;
  keys(first?: string): Promise<Key[]>;
  entries(first?: string): Promise<[Key, Value][]>;
  values(): Promise<Value[]>;
  put(key: Key, value: Value): Promise<void>;
  /** All of them or none. */
  putAll(entries: [Key, Value][]): Promise<void>;
  delete(keys: Key[]): Promise<void>;
}

/** One record that a project has at most once. */
export interface Single<Value> {
  get(): Promise<Value | undefined>;
  put(value: Value): Promise<void>;
}

/** An array sorts after every string and number, so this covers all the pairs that begin with `first`. */
export const startingWith = (first: string): IDBKeyRange => IDBKeyRange.bound([first], [first, []]);

export function tableOf<P extends Part, Name extends StoreNames<Schemas[P]>>(
  database: Database<P>,
  name: Name,
): Table<StoreKey<Schemas[P], Name>, StoreValue<Schemas[P], Name>> {
  type Key = StoreKey<Schemas[P], Name>;
  type Value = StoreValue<Schemas[P], Name>;
  const reading = () => database.untyped.transaction(name as string).store;
  const rangeOf = (first?: string) => (first === undefined ? undefined : startingWith(first));
  const putAll = (entries: [Key, Value][]) => database.putAll(name, entries);

  return {
    get: async (key) => (await database.getMany(name, [key]))[0],
    keys: (first) => reading().getAllKeys(rangeOf(first)) as Promise<Key[]>,
    values: () => reading().getAll() as Promise<Value[]>,
    async entries(first) {
      const store = reading();
      const [keys, values] = await Promise.all([store.getAllKeys(rangeOf(first)), store.getAll(rangeOf(first))]);
      return keys.map((key, i) => [key as Key, values[i] as Value]);
    },
    put: (key, value) => putAll([[key, value]]),
    putAll,
    delete: (keys) => database.write([name], (writing) => keys.map((key) => writing.objectStore(name).delete(key))),
  };
}

export function singleOf<Key, Value>(table: Table<Key, Value>, key: Key): Single<Value> {
  return { get: () => table.get(key), put: (value) => table.put(key, value) };
}
