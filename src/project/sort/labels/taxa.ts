import type { Taxon } from '../../../formats/object-table.ts';
import type { Cluster } from '../../../sorting/state.ts';
import type { SortProject } from '../sort-project.ts';

export const CATEGORY = 'object_annotation_category';
export const STATUS = 'object_annotation_status';

/** EcoTaxa compares names without regard to case. A name that comes with two ids keeps neither, and EcoTaxa then asks. */
export async function addTaxa(project: SortProject, taxa: Taxon[]): Promise<void> {
  if (taxa.length === 0) return;
  const known = new Map(project.taxa);
  for (const { name, id } of taxa.filter((taxon) => taxon.name)) {
    const { name: spelling = name, ids = [] } = known.get(name.toLowerCase()) ?? {};
    known.set(name.toLowerCase(), { name: spelling, ids: id && !ids.includes(id) ? [...ids, id] : ids });
  }
  await project.database.write(['taxa'], (writing) => [writing.objectStore('taxa').put(known, 'project')]);
  project.taxa = known;
}

export function namesOf({ journal }: SortProject, cluster: Cluster): string[] {
  return [...journal.state.branches.above(cluster.id), cluster].map(({ name }) => name).filter(Boolean);
}

/** The deepest name of a label that is a known taxon, alone or in EcoTaxa's spelling `child<parent`. */
export function nearestTaxon({ taxa }: SortProject, names: string[]): Taxon | undefined {
  for (let depth = names.length - 1; depth >= 0; depth--) {
    const name = names[depth].toLowerCase();
    const known = taxa.get(`${name}<${names[depth - 1]?.toLowerCase()}`) ?? taxa.get(name);
    if (known) return { name: known.name, id: known.ids.length === 1 ? known.ids[0] : '' };
  }
}
