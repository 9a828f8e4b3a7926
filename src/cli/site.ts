/** Browsers keep projects per host and port, so neither may ever change. */
export const HOST = 'localhost';
export const PORT = 22533;

/** Cross-origin isolation, which WebAssembly threads need. */
export const ISOLATION_HEADERS = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};
