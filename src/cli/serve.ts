import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { join } from 'node:path';
import sirv from 'sirv';
import { HEADERS, HOST } from './site.ts';

export const BUILT = join(import.meta.dirname, '../../dist');

/** Serves the built app, and nothing else. Without `lan`, only to this machine. */
export async function serve(port: number, { lan = false } = {}): Promise<Server> {
  const files = sirv(BUILT, {
    dev: true,
    etag: true,
    setHeaders: (response) => response.setHeaders(new Headers(HEADERS)),
  });
  const server = createServer(files).listen(port, lan ? undefined : HOST);
  await once(server, 'listening');
  return server;
}
