import { registerSW } from 'virtual:pwa-register';
import { isHandingOver } from './handover.ts';

/** The networks that are fetched only when they are needed. */
const LARGE_MODEL = ['dinov2.onnx', 'dinov2-int8.onnx', 'dinov2-early-int8.onnx'].map((file) => `models/${file}`);

export const offline = $state({
  ready: false,
  updateWaiting: false,
  largeModel: 'absent',
});

// The library would reload the page as well, and the two reloads would race.
if (!isHandingOver()) registerSW({ onNeedRefresh: () => (offline.updateWaiting = true) });

export async function checkLargeModel(): Promise<void> {
  const stored = await Promise.all(LARGE_MODEL.map((url) => caches.match(url)));
  offline.largeModel = stored.every(Boolean) ? 'stored' : 'absent';
}

export async function storeLargeModel(): Promise<void> {
  offline.largeModel = 'fetching';
  try {
    await (await caches.open('baleen-models')).addAll(LARGE_MODEL);
  } catch (cause) {
    throw new Error('The large model could not be stored. Check the connection and the free disk space.', { cause });
  } finally {
    await checkLargeModel();
  }
}

// A service worker is active only once it has stored the whole app. Plain HTTP has none.
const { serviceWorker } = navigator as Partial<Navigator>;
const isFirstVisit = !serviceWorker?.controller;
void serviceWorker?.ready.then(() => {
  // The service worker's headers allow threads only from the next load on. So reload now, unless the person has begun.
  const isUntouched =
    !navigator.userActivation.hasBeenActive && !location.hash.includes('project') && !document.querySelector('dialog');
  if (isFirstVisit && !crossOriginIsolated && isUntouched && !sessionStorage.getItem('baleen/reloaded')) {
    sessionStorage.setItem('baleen/reloaded', 'yes');
    location.reload();
  } else offline.ready = true;
});
