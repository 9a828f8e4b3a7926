import { group } from 'd3-array';
import { writeTree, type Membership, type TreeNode } from '../../../formats/morphocluster.ts';
import type { Branch } from '../../../sorting/branches.ts';
import type { Cluster } from '../../../sorting/state.ts';
import type { ImportedFile } from '../../../storage/image-store.ts';
import { objectId } from '../labels/objects.ts';
import type { Sort } from '../parts.ts';

const ROOT = '0';

/** MorphoCluster's tree. Branches become inner nodes and clusters approved leaves. The root holds the unsorted. */
export async function exportTree({ images, journal: { state } }: Sort<'images' | 'journal'>): Promise<Blob> {
  const clusters = [...state.clusters.values()];
  const branches = [...new Set(clusters.flatMap(({ id }) => state.branches.above(id)))];
  const numbers = new Map([...clusters, ...branches].map(({ id }, i) => [id, String(i + 1)]));
  const nodeIdOf = (id = '') => numbers.get(id) ?? ROOT;

  const unmarked = { starred: false, filled: false, approved: false };
  function innerNode({ id, name }: Branch): TreeNode {
    return { id: nodeIdOf(id), parent: nodeIdOf(state.branches.parentOf(id)), name, ...unmarked };
  }
  function leaf(cluster: Cluster): TreeNode {
    return { ...innerNode(cluster), starred: cluster.flagged, filled: cluster.grownAmong > 0, approved: true };
  }

  const files = await images.allFiles();
  const filesOf = group(files, ({ image }) => image);
  const membership = (file: ImportedFile, cluster = state.clusterOf(file.image)): Membership => [
    nodeIdOf(cluster?.id),
    objectId(file),
  ];
  function rejections(cluster: Cluster): Membership[] {
    return [...cluster.rejected].flatMap((image) => filesOf.get(image)!).map((file) => membership(file, cluster));
  }
  return writeTree({
    nodes: [{ id: ROOT, parent: '', name: '', ...unmarked }, ...branches.map(innerNode), ...clusters.map(leaf)],
    objects: files.map((file) => membership(file)),
    rejected: clusters.flatMap(rejections),
    seen: files.filter(({ image }) => state.seen[image]).map((file) => membership(file)),
  });
}
