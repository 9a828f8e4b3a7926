import type { ClusterSummary } from '../../../project/sort/labels/browsing.ts';

/** The clusters whose name or number holds the typed text. */
export function matching(clusters: ClusterSummary[], typed: string): ClusterSummary[] {
  const text = typed.trim().toLowerCase();
  return clusters.filter(
    ({ title, number }) =>
      title.toLowerCase().includes(text) || `cluster ${number}`.endsWith(` ${text}`) || `cluster ${number}` === text,
  );
}
