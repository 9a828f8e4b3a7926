import { sum } from 'd3-array';
import * as v from 'valibot';
import { count, text } from './value-schemas.ts';
import { writeZip, type ZipInput } from './zip-writer.ts';
import { zipEntries } from './zip.ts';

// A zip of one JSON file. Every array and Blob in the record is an entry of its own, which the JSON names.

/** One kind of such files. Its name is that of its JSON file, and what messages call it. */
export interface PackedKind<Content> {
  name: string;
  version: number;
  schema: v.GenericSchema<unknown, Content>;
}

const LARGEST_BYTES = 500e6;

const ARRAYS = { Int8Array, Int32Array, Float32Array, BigUint64Array };

const entrySchema = v.strictObject({
  entry: text,
  type: v.picklist(['Blob', 'Int8Array', 'Int32Array', 'Float32Array', 'BigUint64Array']),
});

export function writePacked({ name, version }: PackedKind<unknown>, content: object): Promise<Blob> {
  const entries: ZipInput[] = [];
  function setAside(_: string, value: unknown): unknown {
    if (!(value instanceof Blob) && !ArrayBuffer.isView(value)) return value;
    const entry = `${entries.length + 1}.bin`;
    entries.push({ name: entry, input: new Blob([value as BlobPart]) });
    return { entry, type: value instanceof Blob ? 'Blob' : value.constructor.name };
  }
  const manifest = JSON.stringify({ format: `baleen-${name}`, version, ...content }, setAside);
  return writeZip([{ name: `${name}.json`, input: manifest }, ...entries]);
}

function revive(type: keyof typeof ARRAYS | 'Blob', bytes?: Uint8Array<ArrayBuffer>) {
  if (!bytes) throw new Error('An entry is missing.');
  if (type === 'Blob') return new Blob([bytes]);
  const values = new ARRAYS[type](bytes.slice().buffer);
  if (values instanceof Float32Array && !values.every(Number.isFinite)) throw new Error('A number is not finite.');
  return values;
}

async function unpack(name: string, file: Blob) {
  const listed = await zipEntries(file);
  const manifest = `${name}.json`;
  // Another kind of zip may be large, so it is refused before any of it is read.
  if (!listed.some(({ path }) => path === manifest) || sum(listed, ({ size }) => size) > LARGEST_BYTES)
    throw new Error('It has no manifest, or is too large.');
  const entries = new Map<string, Uint8Array<ArrayBuffer>>();
  for (const entry of listed) entries.set(entry.path, await entry.read());
  const content: unknown = JSON.parse(new TextDecoder().decode(entries.get(manifest)), (_, value: unknown) =>
    v.is(entrySchema, value) ? revive(value.type, entries.get(value.entry)) : value,
  );
  return v.parse(v.looseObject({ format: v.literal(`baleen-${name}`), version: count }), content);
}

export async function readPacked<Content>(
  { name, version, schema }: PackedKind<Content>,
  file: Blob,
): Promise<Content> {
  function refuse(cause: unknown): never {
    throw new Error(`That is not a ${name} saved by Baleen, or it is damaged.`, { cause });
  }
  const content = await unpack(name, file).catch(refuse);
  if (content.version > version) throw new Error(`A newer Baleen saved this ${name}. Update Baleen to use it.`);
  const { success, output, issues } = v.safeParse(schema, content);
  return success ? output : refuse(issues);
}
