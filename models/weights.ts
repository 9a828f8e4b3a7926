import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Tensor } from '../src/training/graph.ts';

export interface Source {
  repository: string;
  revision: string;
  file: string;
  sha256: string;
}

export type Weights = (name: string) => Tensor;

const CACHE = join(import.meta.dirname, 'weights');

async function download({ repository, revision, file }: Source): Promise<Buffer> {
  const url = `https://huggingface.co/${repository}/resolve/${revision}/${file}`;
  console.error(`Downloading ${url}`);
  try {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`status ${response.status}`);
    return Buffer.from(await response.arrayBuffer());
  } catch (cause) {
    throw new Error(
      `Could not download ${url} (${String(cause)}). Fetch it another way and set BALEEN_WEIGHTS to its folder.`,
      { cause },
    );
  }
}

function readSafetensors(bytes: Buffer): Weights {
  const start = 8 + Number(bytes.readBigUInt64LE(0));
  const header = JSON.parse(bytes.toString('utf8', 8, start)) as Record<
    string,
    { shape: number[]; data_offsets: [number, number] }
  >;
  return (name) => {
    const { shape, data_offsets } = header[name];
    return { shape, values: new Float32Array(new Uint8Array(bytes.subarray(start).subarray(...data_offsets)).buffer) };
  };
}

const isPublished = (bytes: Buffer, { sha256 }: Source) => createHash('sha256').update(bytes).digest('hex') === sha256;

/** From BALEEN_WEIGHTS, which may lack them, or else from an earlier download or the hub. Always checked by hash. */
export async function loadWeights(source: Source): Promise<Weights | undefined> {
  const given = process.env.BALEEN_WEIGHTS;
  const cached = join(CACHE, source.repository, source.file);
  const paths = given ? [join(given, source.repository, source.file), join(given, source.file)] : [cached];
  for (const path of paths.filter(existsSync)) {
    const bytes = await readFile(path);
    if (isPublished(bytes, source)) return readSafetensors(bytes);
  }
  if (given) return;

  const bytes = await download(source);
  if (!isPublished(bytes, source))
    throw new Error(`The download is not the published ${source.repository}: its SHA-256 differs.`);
  await mkdir(dirname(cached), { recursive: true });
  await writeFile(cached, bytes);
  return readSafetensors(bytes);
}
