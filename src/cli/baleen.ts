#!/usr/bin/env node
import { networkInterfaces } from 'node:os';
import { renderUnicodeCompact } from 'uqr';
import { serve } from './serve.ts';
import { HOST, PORT } from './site.ts';

const USAGE = `Usage: baleen [--lan]

Serves Baleen at http://${HOST}:${PORT}/ to this machine only.

  --lan   serve everyone on the local network too, and print the address as a QR code`;

function announceRoom(): void {
  const addresses = Object.values(networkInterfaces())
    .flatMap((list) => list ?? [])
    .filter(({ family, internal }) => family === 'IPv4' && !internal)
    .map(({ address }) => `http://${address}:${PORT}/`);
  if (addresses.length === 0) return console.log('This machine is on no network, so nobody else can reach it.');
  console.log(`\n${renderUnicodeCompact(addresses[0], { border: 2 })}\nThe room can open ${addresses.join(' or ')}`);
}

const options = process.argv.slice(2);
const unknown = options.find((option) => option !== '--lan');
if (unknown === '--help' || unknown === '-h') console.log(USAGE);
else if (unknown !== undefined) {
  console.error(`Baleen has no option “${unknown}”.\n\n${USAGE}`);
  process.exitCode = 2;
} else {
  const lan = options.includes('--lan');
  try {
    await serve(PORT, { lan });
    console.log(`Baleen is at http://${HOST}:${PORT}/  (Ctrl+C stops it)`);
    if (lan) announceRoom();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
    console.error(
      `Port ${PORT} is in use; Baleen may already be running at http://${HOST}:${PORT}/.\n` +
        'It never moves to another port, because the browser keeps your projects under this address.',
    );
    process.exitCode = 1;
  }
}
