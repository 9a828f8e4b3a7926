import { mkdir, writeFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { openApp } from './app.ts';
import { jobs } from './jobs.ts';
import { watchMemory } from './memory.ts';
import { readOptions } from './options.ts';
import { runPeers, vectorUnit } from './peers.ts';

const PROGRESS_MS = 2000;

async function showProgress(app, memory) {
  for (const { kind, detail, done, total, rate } of await app.call('jobStatuses')) {
    console.error(
      `${kind}: ${detail && `${detail}, `}${done} of ${total}${rate ? `, ${rate.toFixed(1)} a second` : ''}, ${memory.latest()} MB`,
    );
  }
}

async function run(options) {
  await mkdir(options.out, { recursive: true });
  const app = await openApp(
    options.compute,
    ['match', 'identify', 'features'].includes(options.job) ? 'match' : options.kind,
  );
  const memory = watchMemory(app);
  const timer = setInterval(() => showProgress(app, memory).catch(() => undefined), PROGRESS_MS);
  try {
    const compute = await app.call('computePath');
    await app.call('configure', { seed: options.seed });
    console.error(`${options.job} on the ${compute.toUpperCase()} path`);
    const result = {
      ...(await jobs[options.job](app, options)),
      compute,
      cores: availableParallelism(),
      vectorUnit: vectorUnit(),
      peakMemoryMb: await memory.peak(),
    };
    console.error(`Done in ${result.seconds.toFixed(2)} s`);
    return result;
  } finally {
    clearInterval(timer);
    memory.stop();
    await app.close();
  }
}

try {
  const options = readOptions(Object.keys(jobs));
  const write = (result) => writeFile(join(options.out, 'result.json'), `${JSON.stringify(result, null, 2)}\n`);
  const result = await run(options);
  await write(result);
  if (options.peers) await write({ ...result, peers: runPeers(options, result) });
} catch (error) {
  // Playwright wraps what the app threw; a person would see only the sentence.
  console.error(error.message.split('\n')[0].replace(/^page\.evaluate: (Error: )?/, ''));
  process.exitCode = 1;
}
