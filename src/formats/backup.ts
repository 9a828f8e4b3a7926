import { parse, stringify } from 'devalue';
import * as v from 'valibot';
import { writeZip, type ZipInput } from './zip-writer.ts';
import { zipEntries } from './zip.ts';

const MANIFEST = 'manifest.json';

const Manifest = v.object({
  format: v.literal('baleen-backup'),
  /** The version of the stored format that its records are in. */
  version: v.pipe(v.number(), v.integer(), v.minValue(1)),
  id: v.pipe(v.string(), v.regex(/^[\w-]{1,40}$/)),
  holds: v.picklist(['whole', 'decisions', 'lesson']),
});

export type Manifest = Omit<v.InferOutput<typeof Manifest>, 'format'>;

/** Some records of one store. */
export interface Records {
  part: 'decisions' | 'images';
  store: string;
  records: [key: IDBValidKey, value: unknown][];
}

const ARRAYS = { Int8Array, Uint8Array, Int32Array, Uint32Array, Float32Array, Float64Array, BigUint64Array };
type Binary = [type: keyof typeof ARRAYS | 'Blob', start: number, end: number, mime?: string];

/** Each batch is two files: its structure as text, and its arrays and Blobs as they are. */
export function writeBackup(manifest: Manifest, batches: AsyncIterable<Records>): Promise<Blob> {
  async function* files(): AsyncGenerator<ZipInput> {
    yield { name: MANIFEST, input: JSON.stringify({ format: 'baleen-backup', ...manifest }) };
    let number = 0;
    for await (const batch of batches) {
      const parts: BlobPart[] = [];
      let end = 0;
      function Binary(value: unknown) {
        if (!(value instanceof Blob) && !ArrayBuffer.isView(value)) return;
        parts.push(value as BlobPart);
        return value instanceof Blob
          ? ['Blob', end, (end += value.size), value.type]
          : [value.constructor.name, end, (end += value.byteLength)];
      }
      yield { name: `${++number}.json`, input: stringify(batch, { Binary }) };
      yield { name: `${number}.bin`, input: new Blob(parts) };
    }
  }
  return writeZip(files());
}

function damaged(cause: unknown): never {
  throw new Error(
    'That backup is damaged or cut short, so nothing was restored. Copy it again, or use an earlier one.',
    { cause },
  );
}

export async function readBackup(file: Blob): Promise<Manifest & { batches: (() => Promise<Records>)[] }> {
  const entries = new Map((await zipEntries(file).catch(damaged)).map((entry) => [entry.path, entry]));
  const textOf = async (name: string) => new TextDecoder().decode(await entries.get(name)!.read());

  async function readBatch(number: number): Promise<Records> {
    const { buffer, byteOffset } = await entries.get(`${number}.bin`)!.read();
    function Binary([type, start, end, mime]: Binary) {
      const bytes = buffer.slice(byteOffset + start, byteOffset + end);
      return type === 'Blob' ? new Blob([bytes], { type: mime }) : new ARRAYS[type](bytes);
    }
    return parse(await textOf(`${number}.json`), { Binary }) as Records;
  }

  const manifest = await textOf(MANIFEST)
    .then((text) => v.parse(Manifest, JSON.parse(text)))
    .catch(damaged);
  const batches = Array.from({ length: (entries.size - 1) / 2 }, (_, i) => () => readBatch(i + 1).catch(damaged));
  return { ...manifest, batches };
}
