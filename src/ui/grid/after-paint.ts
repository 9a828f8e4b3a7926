/** Half a frame, so that scrolling and keys get their turn. */
const SLICE_MS = 8;

const waiting = new Set<() => void>();
let isScheduled = false;

function schedule(): void {
  if (isScheduled || waiting.size === 0) return;
  isScheduled = true;
  // A timer that is set in a frame runs once that frame is painted. Safari has no `requestIdleCallback`.
  requestAnimationFrame(() => setTimeout(runSome));
}

function runSome(): void {
  const end = performance.now() + SLICE_MS;
  isScheduled = false;
  schedule();
  for (const work of waiting) {
    waiting.delete(work);
    work();
    if (performance.now() > end) return;
  }
}

/** Does small jobs between frames, a few at a time and oldest first. Returns a function that calls this one off. */
export function afterPaint(work: () => void): () => void {
  waiting.add(work);
  schedule();
  return () => waiting.delete(work);
}
