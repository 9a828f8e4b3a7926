import { max, min } from 'd3-array';
import { writeEcotaxaUpdate, type Annotation } from '../../../formats/ecotaxa.ts';
import type { Taxon } from '../../../formats/taxonomy.ts';
import { byClusterNumber } from '../../../sorting/label-groups.ts';
import { objectId, outsideId } from '../labels/objects.ts';
import { CATEGORY, STATUS } from '../labels/taxa.ts';
import type { Sort } from '../parts.ts';

type Parts = Sort<'images' | 'journal' | 'metadata' | 'taxonomy'>;

export interface EcotaxaOptions {
  /** Replace labels that came in validated, where the person has seen the image and labelled it otherwise. */
  overwrite: boolean;
  /** Send a label with no known taxon as its last name, which EcoTaxa then asks about. */
  asTyped: boolean;
  /** Send labels that are not validated too. They overwrite whatever colleagues have validated since the export. */
  predictions?: boolean;
  /** Count labels from the person's own tables as validated. They are, unless this is false. */
  trustTables?: boolean;
}

/** What the update does with the objects of one label. */
export interface LabelUpdate {
  label: string;
  taxon?: Taxon;
  validated: number;
  predicted: number;
  /** Predicted, and not sent. */
  withheld: number;
  unchanged: number;
  /** Came in validated as something else. */
  protected: number;
  objects: number;
}

/** EcoTaxa's file is no place for an apostrophe, so such a name goes out only if it is one of its own. */
const isFormula = (name: string) => /^[=+\-@]/.test(name);

/** An empty tally for each cluster's number. Clusters with one label share theirs. */
function updatesByCluster({ journal: { state }, taxonomy }: Parts, { asTyped }: EcotaxaOptions): LabelUpdate[] {
  const byLabel = new Map<string, LabelUpdate>();
  return byClusterNumber(state, (cluster) => {
    const label = state.titleOf(cluster);
    const names = state.branches.namesOf(cluster);
    const canGoAsTyped = asTyped && names.length > 0 && !isFormula(names.at(-1));
    const taxon = taxonomy.nearest(names) ?? (canGoAsTyped ? { name: names.at(-1), id: '' } : undefined);
    if (!byLabel.has(label))
      byLabel.set(label, {
        label,
        taxon,
        validated: 0,
        predicted: 0,
        withheld: 0,
        unchanged: 0,
        protected: 0,
        objects: 0,
      });
    return byLabel.get(label)!;
  });
}

type Outcome = 'validated' | 'predicted' | 'withheld' | 'unchanged' | 'protected';

/** What the update does with one object, which came in with that status, if any. */
function outcomeOf(
  was: string | undefined,
  isSameTaxon: boolean,
  isValidated: boolean,
  { overwrite, predictions }: EcotaxaOptions,
): Outcome {
  if (was === 'validated') {
    if (isSameTaxon) return 'unchanged';
    return overwrite && isValidated ? 'validated' : 'protected';
  }
  if (isValidated) return 'validated';
  if (was && isSameTaxon) return 'unchanged';
  return predictions ? 'predicted' : 'withheld';
}

async function planUpdate(parts: Parts, options: EcotaxaOptions) {
  const categories = await parts.metadata.column(CATEGORY);
  const statuses = await parts.metadata.column(STATUS);
  const files = await parts.images.allFiles();
  const hasIds = files.some(({ id }) => id);
  const { owners, seen, assignments } = parts.journal.state;
  const updates = updatesByCluster(parts, options);

  const annotations = new Map<string, Annotation>();
  let withoutId = 0;
  let fromTables = 0;
  for (const file of files) {
    const id = objectId(file);
    const update = updates[owners[file.image]];
    if (!update || annotations.has(id)) continue;
    if (!outsideId(file)) {
      withoutId++;
      continue;
    }
    update.objects++;
    const { taxon } = update;
    if (!taxon) continue;
    const isSameTaxon = categories.get(id)?.toLowerCase() === taxon.name.toLowerCase();
    const isFromTable = !seen[file.image] && !!assignments.of(file.image)?.hasNoStatus;
    if (isFromTable) fromTables++;
    const isValidated = seen[file.image] === 1 || (isFromTable && options.trustTables !== false);
    // What EcoTaxa gave must not go back as the person's, least of all once someone there has withdrawn it.
    const given = assignments.of(file.image);
    const isEcotaxas = given?.isFromEcotaxa && given.label.split('/').at(-1) === update.label.split('/').at(-1);
    const outcome = isEcotaxas
      ? 'unchanged'
      : outcomeOf(statuses.get(id)?.toLowerCase(), isSameTaxon, isValidated, options);
    update[outcome]++;
    if (outcome === 'validated' || outcome === 'predicted') annotations.set(id, { id, status: outcome, taxon });
  }
  const labels = [...new Set(updates)].filter((update) => update?.objects > 0);
  return { labels: labels.sort((a, b) => b.objects - a.objects), annotations, withoutId, fromTables, hasIds };
}

/** EcoTaxa names an export like `export_185_20260301_0915.zip`. */
const DATED_EXPORT = /export_\d+_(\d{4})(\d\d)(\d\d)_\d{4}/i;

/** When the oldest export was made, if its name says so. Otherwise, the day of the latest annotation in any. */
async function exportDate({ images, metadata }: Parts): Promise<{ day: string; isExact: boolean } | undefined> {
  const sources = new Set(Array.from({ length: images.count }, (_, image) => images.sourceOf(image)));
  const named = [...sources].flatMap((source) => source.match(DATED_EXPORT)?.slice(1).join('-') ?? []);
  const cells = new Set((await metadata.column('object_annotation_date')).values());
  const days = [...cells].flatMap(
    (cell) =>
      cell
        .match(/^(\d{4})-?(\d\d)-?(\d\d)/)
        ?.slice(1)
        .join('-') ?? [],
  );
  const exported = min(named);
  const annotated = max(days);
  // A later annotation can only have come with a later export.
  if (exported && exported >= (annotated ?? '')) return { day: exported, isExact: true };
  return annotated ? { day: annotated, isExact: false } : undefined;
}

export async function previewEcotaxa(parts: Parts, options: EcotaxaOptions) {
  const { labels, withoutId, fromTables, hasIds } = await planUpdate(parts, options);
  return { labels, withoutId, fromTables, hasIds, exported: await exportDate(parts) };
}

export async function exportEcotaxa(
  parts: Parts,
  options: EcotaxaOptions,
  person: { name: string; email: string },
): Promise<Blob> {
  const { annotations } = await planUpdate(parts, options);
  if (annotations.size === 0) throw new Error('The update would change nothing in EcoTaxa.');
  if (isFormula(person.name) || isFormula(person.email))
    throw new Error('A name or address cannot start with =, +, - or @.');
  return writeEcotaxaUpdate([...annotations.values()], person, new Date());
}
