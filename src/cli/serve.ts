import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { join } from 'node:path';
import sirv from 'sirv';
import { HOST, ISOLATION_HEADERS } from './site.ts';

/** Serves the built app, and nothing else, to this machine only. */
export async function serve(port: number, folder = join(import.meta.dirname, '../../dist')): Promise<Server> {
  const files = sirv(folder, {
    dev: true,
    etag: true,
    setHeaders: (response) => response.setHeaders(new Headers(ISOLATION_HEADERS)),
  });
  const server = createServer(files).listen(port, HOST);
  await once(server, 'listening');
  return server;
}
