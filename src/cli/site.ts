/** Browsers keep projects per host and port, so neither may ever change. */
export const HOST = 'localhost';
export const PORT = 22533;

/** Cross-origin isolation, which WebAssembly threads need. */
export const ISOLATION_HEADERS = {
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-embedder-policy': 'require-corp',
};

/** Nothing is loaded from, or sent to, any other address. */
export const CONTENT_POLICY = [
  "default-src 'self'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "connect-src 'self' blob:",
  "img-src 'self' blob: data:",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

/** A worker obeys the policy that comes with its own script, and not the page's. */
export const HEADERS = { ...ISOLATION_HEADERS, 'content-security-policy': CONTENT_POLICY };
