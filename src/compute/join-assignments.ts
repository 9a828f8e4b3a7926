import type { Assignment } from '../math/compute.ts';

export function joinAssignments(parts: readonly Assignment[]): Assignment {
  const rows = parts.reduce((sum, { labels }) => sum + labels.length, 0);
  const joined = { labels: new Int32Array(rows), distances: new Float32Array(rows) };
  let first = 0;
  for (const { labels, distances } of parts) {
    joined.labels.set(labels, first);
    joined.distances.set(distances, first);
    first += labels.length;
  }
  return joined;
}
