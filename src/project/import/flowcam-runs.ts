import { group } from 'd3-array';
import { encode } from 'fast-png';
import { sha256 } from 'hash-wasm';
import { writeCsv } from '../../formats/csv.ts';
import { readParticleList, type Particle } from '../../formats/flowcam.ts';
import type { Bytes } from '../../images/bytes.ts';
import { readHeader } from '../../images/header.ts';
import type { Pixels } from '../../images/pixels.ts';
import { render } from '../../images/raster.ts';
import { readRaster } from '../../images/read-raster.ts';
import { messageOf } from '../core/jobs.ts';
import { nameOf, SAMPLE_FAULT, withoutConcentration, type InstrumentSample } from './instruments.ts';
import { blobOf, unusable } from './listing.ts';
import { folderPath, tidy, type Incoming } from './queue.ts';

const LISTED_LINES = 5;

/** Particles are read collage by collage, so one collage's pixels are enough to hold. */
let open: { collage: Incoming; pixels: Promise<Pixels> } | undefined;

async function decodeCollage({ path, read }: Incoming): Promise<Pixels> {
  try {
    const bytes = await read();
    return render(await readRaster(bytes, readHeader(bytes)), []);
  } catch (cause) {
    throw new Error(`Its collage ${path} cannot be read. ${messageOf(cause)}`, { cause });
  }
}

async function cutOut(collage: Incoming, { x, y, width, height }: Particle): Promise<Bytes> {
  if (open?.collage !== collage) open = { collage, pixels: decodeCollage(collage) };
  const whole = await open.pixels;
  if (x + width > whole.width || y + height > whole.height) {
    throw new Error(`Its row of the .lst file places it outside the collage ${collage.path}`);
  }
  const data = new Uint8Array(4 * width * height);
  for (let row = 0; row < height; row++) {
    const start = 4 * ((y + row) * whole.width + x);
    data.set(whole.data.subarray(start, start + 4 * width), 4 * width * row);
  }
  return encode({ width, height, data }, { zlib: { level: 1 } }) as Bytes;
}

/** People name their runs, and two may share a name. A few digits of a collage's hash keep them apart. */
async function runName(list: Incoming, firstCollage?: Incoming): Promise<string> {
  const stem = list.path.slice(folderPath(list.path).length, -'.lst'.length);
  const bytes = await firstCollage?.read().catch(() => undefined);
  return bytes ? `${stem}_${(await sha256(bytes)).slice(0, 6)}` : stem;
}

function faultOf(missing: string[], damagedLines: number[]): string {
  const some = (items: (string | number)[]) =>
    items.slice(0, LISTED_LINES).join(', ') + (items.length > LISTED_LINES ? ' and more' : '');
  const faults = [];
  if (missing.length > 0) faults.push(`Collages of the run are missing (${some(missing)})`);
  if (damagedLines.length > 0) faults.push(`The .lst file has damaged rows (line ${some(damagedLines)})`);
  return faults.join('. ');
}

/** Cuts a run's particles out of its collages, which are among the `neighbours` in the list's folder. */
export async function openRun(
  list: Incoming,
  neighbours: Incoming[],
): Promise<InstrumentSample & { collages: Incoming[] }> {
  const { fields, particles, damagedLines } = readParticleList(await (await blobOf(list)).text());
  const byName = new Map(neighbours.map((file) => [nameOf(file), file]));
  const found = new Map<Incoming, Particle[]>();
  const missing: string[] = [];
  for (const [name, own] of group(particles, ({ collage }) => tidy(collage).toLowerCase())) {
    const collage = byName.get(name);
    if (collage) found.set(collage, own);
    else missing.push(own[0].collage);
  }
  const collages = [...found.keys()];
  const run = await runName(list, collages.at(0));
  const fault = faultOf(missing, damagedLines);

  const images: Incoming[] = [];
  const rows: string[][] = [];
  for (const [collage, own] of found) {
    for (const particle of own) {
      const id = `${run}_${String(particle.number).padStart(5, '0')}`;
      const path = `${folderPath(list.path)}${id}.png`;
      const size = Math.min(collage.size, 3 * particle.width * particle.height);
      images.push({ source: list.source, path, id, size, read: () => cutOut(collage, particle) });
      rows.push([id, run, fault, ...particle.cells]);
    }
  }
  if (fault) images.push(unusable(list, withoutConcentration(fault)));
  if (rows.length === 0) return { images, collages };
  const columns = fields.map((field) => (field === 'id' ? 'object_particle_id' : `object_${field}`));
  const blob = await writeCsv(['object_id', 'sample_id', SAMPLE_FAULT, ...columns], [rows], 'program');
  // Applying a table clears what is listed as skipped under its path, so it cannot have the list's own.
  return { images, collages, table: { path: `${folderPath(list.path)}${run}.lst`, blob } };
}
