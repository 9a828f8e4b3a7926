import { sum } from 'd3-array';
import { parse, stringify } from 'devalue';
import * as v from 'valibot';
import { count, finite } from './value-schemas.ts';
import { writeZip, type ZipInput } from './zip-writer.ts';
import { zipEntries } from './zip.ts';

const MANIFEST = 'manifest.json';

const Manifest = v.object({
  format: v.literal('baleen-backup'),
  /** The version of the stored format that its records are in. */
  version: v.pipe(v.number(), v.integer(), v.minValue(1)),
  id: v.pipe(v.string(), v.regex(/^[\w-]{1,40}$/)),
  holds: v.picklist(['whole', 'decisions', 'lesson']),
  /** When it was made, and how many batches follow. Older files say neither. */
  at: v.optional(finite),
  batchCount: v.optional(count),
});

export type Manifest = Omit<v.InferOutput<typeof Manifest>, 'format'>;

/** Some records of one store. */
export interface Records {
  part: 'decisions' | 'images';
  store: string;
  records: [key: IDBValidKey, value: unknown][];
}

const Batch = v.object({
  part: v.picklist(['decisions', 'images']),
  store: v.string(),
  records: v.array(v.strictTuple([v.unknown(), v.unknown()])),
});

/** Baleen compresses nothing, so only a file made to exhaust memory unpacks to this many times its size. */
const MOST_EXPANSION = 200;

const ARRAYS = { Int8Array, Uint8Array, Int32Array, Uint32Array, Float32Array, Float64Array, BigUint64Array };
type Binary = [type: keyof typeof ARRAYS | 'Blob', start: number, end: number, mime?: string];

/** Each batch is two files: its structure as text, and its arrays and Blobs as they are. */
export function writeBackup(manifest: Manifest, batches: AsyncIterable<Records>): Promise<Blob> {
  async function* files(): AsyncGenerator<ZipInput> {
    let number = 0;
    for await (const batch of batches) {
      const parts: BlobPart[] = [];
      let end = 0;
      /** Moves an array or Blob to the binary file, and leaves its place there in the text. */
      function Binary(value: unknown) {
        if (!(value instanceof Blob) && !ArrayBuffer.isView(value)) return;
        parts.push(value as BlobPart);
        const start = end;
        end += value instanceof Blob ? value.size : value.byteLength;
        return value instanceof Blob ? ['Blob', start, end, value.type] : [value.constructor.name, start, end];
      }
      number++;
      yield { name: `${number}.json`, input: stringify(batch, { Binary }) };
      yield { name: `${number}.bin`, input: new Blob(parts) };
    }
    yield { name: MANIFEST, input: JSON.stringify({ format: 'baleen-backup', ...manifest, batchCount: number }) };
  }
  return writeZip(files());
}

export function damagedBackup(cause: unknown): never {
  throw new Error(
    'That backup is damaged or cut short, so nothing was restored. Copy it again, or use an earlier one.',
    { cause },
  );
}

export async function readBackup(file: Blob): Promise<Manifest & { batches: (() => Promise<Records>)[] }> {
  const listed = await zipEntries(file).catch(damagedBackup);
  if (sum(listed, ({ size }) => size) > MOST_EXPANSION * file.size) damagedBackup('It unpacks to too much.');
  const entries = new Map(listed.map((entry) => [entry.path, entry]));
  const textOf = async (name: string) => new TextDecoder().decode(await entries.get(name)!.read());

  async function readBatch(number: number): Promise<Records> {
    const binary = await entries.get(`${number}.bin`)!.read();
    function Binary([type, start, end, mime]: Binary) {
      if (!(start >= 0 && start <= end && end <= binary.length)) throw new RangeError('An array is cut short.');
      const bytes = binary.buffer.slice(binary.byteOffset + start, binary.byteOffset + end);
      return type === 'Blob' ? new Blob([bytes], { type: mime }) : new ARRAYS[type](bytes);
    }
    return v.parse(Batch, parse(await textOf(`${number}.json`), { Binary })) as Records;
  }

  const manifest = await textOf(MANIFEST)
    .then((text) => v.parse(Manifest, JSON.parse(text)))
    .catch(damagedBackup);
  const length = manifest.batchCount ?? Math.ceil((entries.size - 1) / 2);
  if (2 * length >= entries.size) damagedBackup('A batch is missing.');
  const batches = Array.from({ length }, (_, i) => () => readBatch(i + 1).catch(damagedBackup));
  return { ...manifest, batches };
}
