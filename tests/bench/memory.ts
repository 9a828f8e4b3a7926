import { readFile } from 'node:fs/promises';

const SAMPLE_MS = 1000;

const megabytes = (kilobytes) => Math.round((kilobytes * 1024) / 1e6);

/** Samples the proportional set size, summed over the browser's processes. Only Linux reports it. */
export function watchMemory({ page }) {
  const session = page.context().browser().newBrowserCDPSession();
  let peak = 0;
  let latest = 0;

  async function sample() {
    const { processInfo } = await (await session).send('SystemInfo.getProcessInfo');
    let kilobytes = 0;
    for (const { id } of processInfo) {
      const text = await readFile(`/proc/${id}/smaps_rollup`, 'utf8').catch(() => '');
      kilobytes += Number(text.match(/^Pss:\s+(\d+)/m)?.[1] ?? 0);
    }
    latest = kilobytes;
    peak = Math.max(peak, kilobytes);
  }

  const timer = setInterval(() => sample().catch(() => undefined), SAMPLE_MS);
  return {
    peak: () => sample().then(() => megabytes(peak) || undefined),
    latest: () => megabytes(latest),
    stop: () => clearInterval(timer),
  };
}
