import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import manifest from './resnet18.json';
import { resnet18 } from './resnet18.ts';
import { loadWeights } from './weights.ts';

const folder = join(import.meta.dirname, '../public/models');

try {
  const weights = await loadWeights(manifest);
  await mkdir(folder, { recursive: true });
  for (const [file, stages] of Object.entries(manifest.cuts)) {
    await writeFile(join(folder, file), resnet18(weights, stages));
  }
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
