import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { crc32 } from 'hash-wasm';
import dinov2Manifest from './dinov2.json';
import { dinov2 } from './dinov2.ts';
import resnet18Manifest from './resnet18.json';
import { resnet18 } from './resnet18.ts';
import { loadWeights } from './weights.ts';

const folder = join(import.meta.dirname, '../public/models');

try {
  const checksums: Record<string, string> = {};
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { recursive: true });
  for (const [manifest, convert] of [
    [resnet18Manifest, resnet18],
    [dinov2Manifest, dinov2],
  ] as const) {
    const weights = await loadWeights(manifest);
    if (!weights) {
      const lack = `BALEEN_WEIGHTS has no ${manifest.repository}/${manifest.file} with the published SHA-256`;
      if (manifest === resnet18Manifest) throw new Error(`${lack}.`);
      console.error(`${lack}, so Baleen is built without ${manifest.name}, and cannot find animals in photos.`);
      continue;
    }
    for (const [file, depth] of Object.entries(manifest.cuts)) {
      const model = convert(weights, depth, file.includes('-int8'));
      checksums[file] = await crc32(model);
      await writeFile(join(folder, file), model);
    }
  }
  await writeFile(join(folder, 'checksums.json'), JSON.stringify(checksums));
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
