import { registerSW } from 'virtual:pwa-register';

export const offline = $state({ ready: false, updateWaiting: false });

export const update = registerSW({ onNeedRefresh: () => (offline.updateWaiting = true) });

// A service worker is active only once it has stored the whole app. Plain HTTP has none.
void (navigator as Partial<Navigator>).serviceWorker?.ready.then(() => (offline.ready = true));
