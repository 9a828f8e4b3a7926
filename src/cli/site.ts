/** Browsers keep projects per host and port, so neither may ever change. */
export const HOST = 'localhost';
export const PORT = 22533;

/** Cross-origin isolation, which WebAssembly threads need. */
export const ISOLATION_HEADERS = {
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-embedder-policy': 'require-corp',
};
