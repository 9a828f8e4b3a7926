import { readFile } from 'node:fs/promises';

const SAMPLE_MS = 1000;

/** Samples the proportional set size, summed over the browser's processes. Only Linux reports it. */
export function watchMemory({ page }) {
  const session = page.context().browser().newBrowserCDPSession();
  let peak = 0;

  async function sample() {
    const { processInfo } = await (await session).send('SystemInfo.getProcessInfo');
    let kilobytes = 0;
    for (const { id } of processInfo) {
      const text = await readFile(`/proc/${id}/smaps_rollup`, 'utf8').catch(() => '');
      kilobytes += Number(text.match(/^Pss:\s+(\d+)/m)?.[1] ?? 0);
    }
    peak = Math.max(peak, kilobytes);
  }

  const timer = setInterval(() => sample().catch(() => undefined), SAMPLE_MS);
  return {
    peak: () => sample().then(() => Math.round((peak * 1024) / 1e6) || undefined),
    stop: () => clearInterval(timer),
  };
}
