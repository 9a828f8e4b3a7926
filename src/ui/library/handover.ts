import { delay } from 'es-toolkit';
import { listProjects } from '../../workers/client.ts';

// Chromium lets a new service worker take over only once the old one is idle. A request that is unread, or that
// arrives at the wrong moment, holds the update up for minutes. So the handover is made by a page that runs nothing else.

const QUERY = 'update';
/** Lets the page's own last requests end, such as those for its icons. */
const QUIET_MS = 500;
const NOTICE = 'Updating Baleen… If this takes more than a few seconds, close Baleen’s other tabs.';

export const isHandingOver = (): boolean => new URLSearchParams(location.search).has(QUERY);

/** Reloads into the handover, or out of it. The rest of the address is kept, so the person comes back to their screen. */
export function reloadFor(purpose: 'handover' | 'work'): void {
  const address = new URL(location.href);
  if (purpose === 'handover') address.searchParams.set(QUERY, 'now');
  else address.searchParams.delete(QUERY);
  location.replace(address);
}

export async function handOver(): Promise<void> {
  document.body.append(Object.assign(document.createElement('p'), { className: 'updating', textContent: NOTICE }));
  // Once the project worker answers, it has fetched its scripts.
  await Promise.allSettled([listProjects()]);
  await delay(QUIET_MS);
  // Plain HTTP has no service worker.
  const { serviceWorker } = navigator as Partial<Navigator>;
  const waiting = (await serviceWorker?.getRegistration())?.waiting;
  if (!waiting) return reloadFor('work');
  waiting.addEventListener('statechange', () => {
    if (waiting.state !== 'activating') reloadFor('work');
  });
  waiting.postMessage({ type: 'SKIP_WAITING' });
}
