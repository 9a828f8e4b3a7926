/// <reference lib="webworker" />
import { addPlugins, precacheAndRoute } from 'workbox-precaching';
import { registerRoute } from 'workbox-routing';
import { CacheFirst } from 'workbox-strategies';
import { HEADERS } from '../cli/site.ts';

declare const self: ServiceWorkerGlobalScope;

// A static host may not send the headers that threads and the workers' policy need.
addPlugins([
  {
    handlerWillRespond({ response }) {
      const headers = { ...Object.fromEntries(response.headers), ...HEADERS };
      return Promise.resolve(new Response(response.body, { status: response.status, headers }));
    },
  },
]);
precacheAndRoute(self.__WB_MANIFEST, { ignoreURLParametersMatching: [/.*/] });

// The large model is fetched when it is first needed, and kept through updates.
registerRoute(/\.onnx$/, new CacheFirst({ cacheName: 'baleen-models' }));

// The first visit is served offline at once; an update waits until the person asks for it.
self.addEventListener('activate', (event) => event.waitUntil(self.clients.claim()));
self.addEventListener('message', ({ data }: { data?: { type?: string } }) => {
  if (data?.type === 'SKIP_WAITING') void self.skipWaiting();
});
