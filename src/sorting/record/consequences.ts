import { group, sum } from 'd3-array';
import type { Change, Decision } from '../decisions.ts';
import type { SortState } from '../state.ts';
import { knownDetails, underNewName, type ImportedDetails } from './label-details.ts';
import { labelsDownTo, lastName, splitLabel } from './paths.ts';
import { relabellingBy, type Fate, type Relabelling, type Renaming } from './relabelling.ts';

// Naming, moving and merging give many images another label at once. What that means for rejections, ids and
// predictions is added to the decision itself, so that it is undone with it, and so that older logs still give the
// labels that they gave.

type Rejection = Extract<Change, { kind: 'reject' }>;

const isRenamed = ({ from, to }: Renaming) => from !== to;

function rejecting(cluster: string, images: number[]): Rejection[] {
  return images.length > 0 ? [{ kind: 'reject', cluster, images: Uint32Array.from(new Set(images)) }] : [];
}

/** Unsorts the images that a cluster would bring into a label that they were removed from. */
function leavingOut({ owners }: SortState, { cluster, heir, from, to }: Fate, bearers: Fate[]): Rejection[] {
  // An image that went from Copepoda to Copepoda/Calanus never stopped being a copepod.
  if (!to || from.startsWith(`${to}/`)) return [];
  const members = bearers.flatMap((bearer) =>
    [...bearer.cluster.rejected].filter((image) => owners[image] === cluster.number),
  );
  return rejecting(heir, members);
}

/** A cluster that leaves a label to others leaves them its rejections too. */
function handingOver(state: SortState, { cluster, from }: Fate, bearers: Fate[]): Rejection[] {
  const keeper = bearers.find((bearer) => bearer.cluster.size > 0);
  if (!from || !keeper) return [];
  const outside = [...cluster.rejected].filter((image) => state.labels.of(state.clusterOf(image)) !== from);
  return rejecting(keeper.heir, outside);
}

/** A renaming, and those above it that only move: `A/b/c` to `X/b/c` takes `A/b` to `X/b`, but not `A` to `X`. */
function withMovesAbove({ from, to }: Renaming): Renaming[] {
  const above = (label: string) => splitLabel(label).slice(0, -1).join('/');
  const parent = { from: above(from), to: above(to) };
  const isMove = parent.from && lastName(from) === lastName(to) && lastName(parent.from) === lastName(parent.to);
  return [{ from, to }, ...(isMove ? withMovesAbove(parent) : [])];
}

/** Takes details along to a label's new path. A label that is there already, or a known taxon, keeps its own. */
function followingDetails(state: SortState, { clusters, branches }: Relabelling, imported: ImportedDetails): Change[] {
  const lasting = clusters.filter(({ cluster }) => cluster.size > 0 || state.holders.has(cluster.id));
  const taken = new Set([...lasting.flatMap(({ from }) => labelsDownTo(from)), ...state.labelDetails.keys()]);
  const inUse = new Set(lasting.flatMap(({ to }) => labelsDownTo(to)));
  const changes: Change[] = [];
  for (const { from, to } of [...branches, ...clusters].filter(isRenamed).flatMap(withMovesAbove)) {
    if (!from || !to || taken.has(to)) continue;
    const keepsName = lastName(from) === lastName(to);
    if (!keepsName && (inUse.has(from) || imported(to))) continue;
    // A taxonomy finds a label by its name, so what it says must be written down when the name goes.
    const former = keepsName ? undefined : imported(from);
    const typed = state.labelDetails.get(from);
    const isCarried = former?.ecotaxaId && !typed?.ecotaxaId ? true : undefined;
    const details = knownDetails(underNewName({ isCarried, ...former, ...typed }, from, to));
    if (!details) continue;
    taken.add(to);
    changes.push({ kind: 'describe', label: to, details, from });
    if (!inUse.has(from)) changes.push({ kind: 'describe', label: from });
  }
  return changes;
}

/** Predictions go where their label goes, which is when all of its images get one other label. Gives the new fates. */
function followingHolders({ holders }: SortState, { clusters }: Relabelling): Fate[] {
  const withImages = clusters.filter(({ cluster }) => cluster.size > 0);
  const byLabel = group(withImages, ({ from }) => from);
  return clusters.flatMap((own): Fate[] => {
    const fates = holders.has(own.cluster.id) ? byLabel.get(own.from) : undefined;
    if (!fates) return [];
    const [{ name, parent, to }] = fates;
    if (!to || to === own.to || fates.some((fate) => fate.to !== to)) return [];
    return [{ ...own, name, parent, to }];
  });
}

function moving({ cluster: { id }, name, parent }: Fate): Change[] {
  return [
    { kind: 'rename', cluster: id, name },
    { kind: 'place', node: id, parent },
  ];
}

/** The decision with all that follows from it. It throws if no image could take the label that it gives. */
export function withConsequences(state: SortState, decision: Decision, imported: ImportedDetails): Decision {
  const relabelling = relabellingBy(state, decision.changes);
  if (!relabelling) return decision;
  const renamed = relabelling.clusters.filter(isRenamed);
  const unchanged = relabelling.clusters.filter((fate) => !isRenamed(fate));
  const byLabel = group(unchanged, ({ from }) => from);
  const bearersOf = (label: string) => byLabel.get(label) ?? [];

  const removals = renamed.flatMap((fate) => leavingOut(state, fate, bearersOf(fate.to)));
  const leftOut = sum(removals, ({ images }) => images.length);
  if (leftOut > 0 && leftOut === sum(renamed, ({ cluster }) => cluster.size)) {
    const { to } = renamed.find(({ heir }) => heir === removals[0].cluster)!;
    throw new Error(`You removed these images from ${to} before. To put them back, select them and use Label as.`);
  }
  const followers = followingHolders(state, relabelling);
  const clusters = relabelling.clusters.map((own) => followers.find(({ cluster }) => cluster === own.cluster) ?? own);
  const changes = [
    ...decision.changes,
    ...removals,
    ...renamed.flatMap((fate) => handingOver(state, fate, bearersOf(fate.from))),
    ...followingDetails(state, { ...relabelling, clusters }, imported),
    ...followers.flatMap(moving),
  ];
  return leftOut > 0 ? { ...decision, changes, leftOut } : { ...decision, changes };
}
