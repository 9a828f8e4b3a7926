import { headingsFor } from '../../../formats/object-table.ts';
import { convertImages, type Decision } from '../../../sorting/decisions.ts';
import { splitLabel } from '../../../sorting/record/paths.ts';
import type { SourceKind } from '../../../sorting/record/source-kinds.ts';
import { SortState } from '../../../sorting/state.ts';
import type { DecisionLog } from '../../../storage/decision-log.ts';
import type { Entry, Keys } from '../../../storage/schema.ts';
import { History } from '../../core/history.ts';
import { objectId } from '../labels/objects.ts';
import { STATUS } from '../labels/taxa.ts';
import type { Sort } from '../parts.ts';

// Format 2 logged a table's labels without saying what kind of table it was. But it also stored each table's columns,
// which tell. They are in the other database, so this part of the migration waits until the project is opened.

/** Where several kinds of table gave the same labels, the first of these is the safest: it sends EcoTaxa the least. */
const KINDS = ['ecotaxa', 'record', 'list'] as const;

const statement = (kind: SourceKind, image: number, label: string) => `${kind} ${image} ${splitLabel(label).join('/')}`;

/** Every label that a stored table gave to an image. */
async function storedStatements({ images, metadata }: Sort<'images' | 'metadata'>): Promise<Set<string>> {
  const names = await metadata.names();
  const labelColumns = headingsFor('label', names);
  const seenColumns = headingsFor('seen', names);
  const imageWithId = new Map((await images.allFiles()).map((file) => [objectId(file), file.image]));
  const statements = new Set<string>();
  for await (const { ids, columns } of metadata.writes([...labelColumns, ...seenColumns, STATUS])) {
    const labels = labelColumns.map((name) => columns.get(name)).find((cells) => !!cells);
    if (!labels) continue;
    const statuses = columns.get(STATUS);
    const ownKind = seenColumns.some((name) => columns.has(name)) ? 'record' : 'list';
    for (const [row, id] of ids.entries()) {
      const image = imageWithId.get(id);
      if (image === undefined || (statuses && statuses[row].toLowerCase() !== 'validated')) continue;
      statements.add(statement(statuses ? 'ecotaxa' : ownKind, image, labels[row]));
    }
  }
  return statements;
}

/** The kind of table that gave every label of the decision, which has just been applied to the state. */
function kindOf({ changes }: Decision, state: SortState, statements: Set<string>): SourceKind | undefined {
  const images = changes.flatMap((change) => (change.kind === 'accept' ? [...change.images] : []));
  function isFrom(kind: SourceKind, image: number): boolean {
    const cluster = state.clusterOf(image);
    const labels = [state.labels.of(cluster), cluster?.name ?? ''];
    return labels.some((label) => statements.has(statement(kind, image, label)));
  }
  return images.length > 0 ? KINDS.find((kind) => images.every((image) => isFrom(kind, image))) : undefined;
}

/** EcoTaxa's labels came in validated. */
function withKind(decision: Decision<Keys>, sourceKind: SourceKind): Pick<Decision<Keys>, 'changes' | 'sourceKind'> {
  const accepted = decision.changes.filter((change) => change.kind === 'accept');
  const shown = sourceKind === 'ecotaxa' ? accepted.map((change) => ({ ...change, kind: 'show' as const })) : [];
  return { sourceKind, changes: [...decision.changes, ...shown] };
}

/** Gives each older table in the log its kind. One whose columns are not here to tell stays as it is. */
export async function typeOlderTables(parts: Sort<'images' | 'metadata'>, log: DecisionLog): Promise<void> {
  const history = new History<Decision<Keys>>();
  for (const entry of await log.read()) history.add(entry as Entry<Decision<Keys>>);
  const standing = history.standing();
  const isUntyped = ({ verb, sourceKind }: Decision<Keys>) => verb === 'table' && !sourceKind;
  const last = standing.findLastIndex(isUntyped);
  if (last < 0) return;

  const statements = await storedStatements(parts);
  const state = new SortState(parts.images.count);
  const typed: Entry<Decision<Keys>>[] = [];
  for (const stored of standing.slice(0, last + 1)) {
    const decision = convertImages(stored, (keys) => parts.images.positionsOf(keys));
    state.apply(decision);
    const kind = isUntyped(stored) && kindOf(decision, state, statements);
    if (kind) typed.push({ ...stored, ...withKind(stored, kind) });
  }
  await log.rewrite(typed);
}
