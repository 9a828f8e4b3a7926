import { sum } from 'd3-array';
import { auditLabels, type Answer, type LabelAudit } from '../../../sorting/audit.ts';
import { listClusters, type ClusterSummary } from './browsing.ts';
import type { SortProject } from '../sort-project.ts';
import { labelsOf } from '../../../sorting/label-groups.ts';
import { nearestLabels } from '../loop/suggesting.ts';

const CHOICES = 5;

export interface AuditReport {
  labels: LabelAudit[];
  /** How many there are, and how many of them were checked. */
  unseen: [number, number];
  unsorted: [number, number];
}

/** The answers that still bear on an image that is unseen or unsorted. One that names a dissolved cluster does not. */
function standingAnswers({ journal: { state } }: SortProject): Map<number, Answer> {
  const answers = new Map<number, Answer>();
  for (const [image, id] of state.audited) {
    const [owner, truth] = [state.clusterOf(image), state.clusters.get(id ?? '')];
    if (!state.seen[image] && (!id || truth))
      answers.set(image, { given: owner && state.titleOf(owner), truth: truth && state.titleOf(truth) });
  }
  return answers;
}

export function auditReport(project: SortProject): AuditReport {
  const seen = new Map(listClusters(project).map((cluster) => [cluster.id, cluster.seen]));
  const counts = labelsOf(project).map(({ label, clusters }) => {
    const shown = sum(clusters, ({ id }) => seen.get(id));
    return { label, seen: shown, unseen: sum(clusters, ({ size }) => size) - shown };
  });
  const answers = [...standingAnswers(project).values()];
  const unsorted = project.images.count - project.journal.state.sorted;
  const checked = answers.filter(({ given }) => given).length;
  return {
    labels: auditLabels(counts, unsorted, answers),
    unseen: [sum(counts, ({ unseen }) => unseen), checked],
    unsorted: [unsorted, answers.length - checked],
  };
}

/**
 * The next image of the sample, with a few likely labels. The two samples take turns, and the choices are in
 * alphabetical order, so that nothing gives away which label the image has, or whether it has one.
 */
export async function nextAudit(
  project: SortProject,
): Promise<{ image: number; choices: ClusterSummary[] } | undefined> {
  const { images, space, journal } = project;
  const { state } = journal;
  if (state.sorted === 0) return;
  const answers = standingAnswers(project);
  // Keys are hashes, so their order is random; its far end has not been browsed.
  const order = images.inKeyOrder((image) => !state.seen[image] && !answers.has(image));
  const wantSorted = Math.imul(answers.size + 1, 0x9e3779b1) < 0;
  const image = order.findLast((other) => state.owners[other] > 0 === wantSorted) ?? order.at(-1);
  if (image === undefined) return;

  const near = space.has(image) ? await nearestLabels(project, Uint32Array.of(image), 400, false) : undefined;
  const labels = near?.all ?? labelsOf(project);
  const own = labels.findIndex(({ clusters }) => clusters.includes(state.clusterOf(image)!));
  const likely = [...new Set([own, ...(near?.labels ?? []), ...labels.keys()])]
    .filter((label) => label >= 0)
    .slice(0, CHOICES);
  const ids = likely.map((label) => labels[label].clusters[0].id);
  return {
    image,
    choices: listClusters(project)
      .filter(({ id }) => ids.includes(id))
      .sort((a, b) => a.title.localeCompare(b.title)),
  };
}

/** Records the image's true label, as any cluster that has it, or that none fits. It changes no label. */
export function answerAudit(project: SortProject, image: number, truth?: string): Promise<void> {
  return project.journal.decide(() => ({
    verb: 'audit',
    clicks: 0,
    changes: [{ kind: 'audit', images: Uint32Array.of(image), truth }],
  }));
}
