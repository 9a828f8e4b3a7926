import { serve } from './serve.ts';
import { HOST, PORT } from './site.ts';

try {
  await serve(PORT);
  console.log(`Baleen is at http://${HOST}:${PORT}/  (Ctrl+C stops it)`);
} catch (error) {
  if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
  console.error(
    `Port ${PORT} is in use; Baleen may already be running at http://${HOST}:${PORT}/.\n` +
      'It never moves to another port, because the browser keeps your projects under this address.',
  );
  process.exitCode = 1;
}
