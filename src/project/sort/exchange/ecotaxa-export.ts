import { writeEcotaxaUpdate, type Annotation } from '../../../formats/ecotaxa.ts';
import type { Taxon } from '../../../formats/object-table.ts';
import { objectId } from '../labels/objects.ts';
import type { SortProject } from '../sort-project.ts';
import { CATEGORY, namesOf, nearestTaxon, STATUS } from '../labels/taxa.ts';

export interface EcotaxaOptions {
  /** Replace labels that came in validated, where the person has seen the image and labelled it otherwise. */
  overwrite: boolean;
  /** Send a label with no known taxon as its last name, which EcoTaxa then asks about. */
  asTyped: boolean;
}

/** What the update does with the objects of one label. */
export interface LabelUpdate {
  label: string;
  taxon?: Taxon;
  validated: number;
  predicted: number;
  unchanged: number;
  /** Came in validated as something else. */
  protected: number;
  objects: number;
}

/** EcoTaxa's file is no place for an apostrophe, so such a name goes out only if it is one of its own. */
const isFormula = (name: string) => /^[=+\-@]/.test(name);

async function plan(project: SortProject, { overwrite, asTyped }: EcotaxaOptions) {
  const { state } = project.journal;
  const [categories, statuses] = [await project.metadata.column(CATEGORY), await project.metadata.column(STATUS)];
  const files = await project.images.allFiles();
  const hasIds = files.some(({ id }) => id);
  const labels = new Map<string, LabelUpdate>();
  const byCluster: LabelUpdate[] = [];
  for (const cluster of state.clusters.values()) {
    const [label, names] = [state.titleOf(cluster), namesOf(project, cluster)];
    const typed = asTyped && names.length > 0 && !isFormula(names.at(-1)) ? { name: names.at(-1), id: '' } : undefined;
    const taxon = nearestTaxon(project, names) ?? typed;
    if (!labels.has(label))
      labels.set(label, { label, taxon, validated: 0, predicted: 0, unchanged: 0, protected: 0, objects: 0 });
    byCluster[cluster.number] = labels.get(label)!;
  }

  const annotations = new Map<string, Annotation>();
  let withoutId = 0;
  for (const file of files) {
    const [id, update] = [objectId(file), byCluster[state.owners[file.image]]];
    if (!update || annotations.has(id)) continue;
    if (hasIds && !file.id) {
      withoutId++;
      continue;
    }
    update.objects++;
    const { taxon } = update;
    if (!taxon) continue;
    const status = state.seen[file.image] ? 'validated' : 'predicted';
    const [was, same] = [
      statuses.get(id)?.toLowerCase(),
      categories.get(id)?.toLowerCase() === taxon.name.toLowerCase(),
    ];
    if (same && (was === 'validated' || (was && status === 'predicted'))) update.unchanged++;
    else if (was === 'validated' && !(overwrite && status === 'validated')) update.protected++;
    else {
      update[status]++;
      annotations.set(id, { id, status, taxon });
    }
  }
  return {
    labels: [...labels.values()].filter(({ objects }) => objects > 0).sort((a, b) => b.objects - a.objects),
    annotations,
    withoutId,
    hasIds,
  };
}

export async function previewEcotaxa(project: SortProject, options: EcotaxaOptions) {
  const { labels, withoutId, hasIds } = await plan(project, options);
  return { labels, withoutId, hasIds };
}

export async function exportEcotaxa(
  project: SortProject,
  options: EcotaxaOptions,
  person: { name: string; email: string },
): Promise<Blob> {
  const { annotations } = await plan(project, options);
  if (annotations.size === 0) throw new Error('The update would change nothing in EcoTaxa.');
  if (isFormula(person.name) || isFormula(person.email))
    throw new Error('A name or address cannot start with =, +, - or @.');
  return writeEcotaxaUpdate([...annotations.values()], person, new Date());
}
