import { max, min } from 'd3-array';
import { ANNOTATION_DATE, annotationDay, writeEcotaxaUpdate, type Annotation } from '../../../formats/ecotaxa.ts';
import { taxonId, type Taxon } from '../../../formats/taxonomy.ts';
import type { Attribution } from '../../../sorting/record/assignments.ts';
import { hasNoStatus } from '../../../sorting/record/source-kinds.ts';
import { standingReader } from '../../../sorting/record/standing.ts';
import type { Cluster } from '../../../sorting/state.ts';
import { objectId, outsideId } from '../labels/objects.ts';
import { CATEGORY, CATEGORY_ID, STATUS } from '../labels/taxa.ts';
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

/** The deepest name of a label that has a typed id or is a known taxon. An id that a renaming only carried is not sent. */
function nearestTaxon(parts: Parts, names: string[]): Taxon | undefined {
  if (names.length === 0) return;
  const { journal, taxonomy } = parts;
  const known = taxonomy.taxonOf(names);
  const { ecotaxaId: id, isCarried } = journal.state.labelDetails.get(names.join('/')) ?? {};
  if (id && !isCarried) {
    const name = taxonomy.nameOf(id) ?? known?.name;
    if (name || !isFormula(names.at(-1))) return { name: name ?? names.at(-1), id };
  }
  return known ?? nearestTaxon(parts, names.slice(0, -1));
}

/** An empty tally for each bearer of a label. Those with one label share theirs. */
function updatesByBearer(parts: Parts, { asTyped }: EcotaxaOptions): Map<Cluster | undefined, LabelUpdate> {
  const { state } = parts.journal;
  const byLabel = new Map<string, LabelUpdate>();
  function updateFor(cluster: Cluster): LabelUpdate {
    const label = state.titleOf(cluster);
    const names = state.branches.namesOf(cluster);
    const canGoAsTyped = asTyped && names.length > 0 && !isFormula(names.at(-1));
    const taxon = nearestTaxon(parts, names) ?? (canGoAsTyped ? { name: names.at(-1), id: '' } : undefined);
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
  }
  const bearers = [...state.clusters.values(), ...state.holders.values()];
  return new Map(bearers.map((bearer) => [bearer, updateFor(bearer)]));
}

type Outcome = 'validated' | 'predicted' | 'withheld' | 'unchanged' | 'protected';

/** How one object stands here and in EcoTaxa. */
interface Standing {
  /** The status that it came in with, if any. */
  was?: string;
  isSameTaxon: boolean;
  isValidated: boolean;
  label: string;
  given?: Attribution;
}

const lastName = (label: string) => label.split('/').at(-1);

/** What the update does with one object. */
function outcomeOf(
  { was, isSameTaxon, isValidated, label, given }: Standing,
  { overwrite, predictions }: EcotaxaOptions,
): Outcome {
  // What EcoTaxa gave must not go back as the person's, least of all once someone there has withdrawn it.
  if (given?.sourceKind === 'ecotaxa' && lastName(given.label) === lastName(label)) return 'unchanged';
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
  const categoryIds = await parts.metadata.column(CATEGORY_ID);
  const statuses = await parts.metadata.column(STATUS);
  const files = await parts.images.allFiles();
  const hasIds = files.some(({ id }) => id);
  const { state } = parts.journal;
  const standingOf = standingReader(state);
  const updates = updatesByBearer(parts, options);

  const annotations = new Map<string, Annotation>();
  let withoutId = 0;
  let fromTables = 0;
  for (const file of files) {
    const id = objectId(file);
    const { status, bearer, cluster } = standingOf(file.image);
    const update = updates.get(bearer);
    if (!update || annotations.has(id)) continue;
    if (!outsideId(file)) {
      withoutId++;
      continue;
    }
    update.objects++;
    const { taxon } = update;
    if (!taxon) continue;
    // An image that was unsorted again still has a note of that, which says nothing of its prediction.
    const given = cluster && state.assignments.of(file.image);
    const isFromTable = status === 'unseen' && hasNoStatus(given?.sourceKind);
    if (isFromTable) fromTables++;
    const idThere = taxonId(categoryIds.get(id) ?? '');
    const hasSameName = categories.get(id)?.toLowerCase() === taxon.name.toLowerCase();
    const standing = {
      was: statuses.get(id)?.toLowerCase(),
      isSameTaxon: idThere && taxon.id ? idThere === taxon.id : hasSameName,
      isValidated: status === 'validated' || (isFromTable && options.trustTables !== false),
      label: update.label,
      given,
    };
    const outcome = outcomeOf(standing, options);
    update[outcome]++;
    if (outcome === 'validated' || outcome === 'predicted') annotations.set(id, { id, status: outcome, taxon });
  }
  const labels = [...new Set(updates.values())].filter((update) => update.objects > 0);
  return { labels: labels.sort((a, b) => b.objects - a.objects), annotations, withoutId, fromTables, hasIds };
}

/** EcoTaxa names an export like `export_185_20260301_0915.zip`. */
const DATED_EXPORT = /export_\d+_(\d{4})(\d\d)(\d\d)_\d{4}/i;

/** When the oldest export was made, if its name says so. Otherwise, the day of the latest annotation in any. */
async function exportDate({ images, metadata }: Parts): Promise<{ day: string; isExact: boolean } | undefined> {
  const named = images.sources.flatMap((source) => source.match(DATED_EXPORT)?.slice(1).join('-') ?? []);
  const cells = new Set((await metadata.column(ANNOTATION_DATE)).values());
  const days = [...cells].flatMap((cell) => annotationDay(cell) ?? []);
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
