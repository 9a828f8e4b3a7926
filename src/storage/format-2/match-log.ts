import { DerivedCatalogue, type OldChange } from './derived-catalogue.ts';

export interface OldEntry {
  id: string;
  verb: string;
  target?: string;
  changes?: OldChange[];
}

/** A name, sex or note on a crop of no individual stays with that crop, among the curator's columns. */
function asColumns(change: OldChange, catalogue: DerivedCatalogue): object[] {
  if (change.kind !== 'name' && change.kind !== 'about') return [];
  const said = Object.entries(change.kind === 'name' ? { name: change.name } : change.about);
  const filled = said.filter(([, value]) => value);
  if (filled.length === 0 || catalogue.isAssigned(change.crop)) return [];
  return [{ kind: 'columns', crop: change.crop, columns: Object.fromEntries(filled) }];
}

function upgraded({ verb, changes = [] }: OldEntry, catalogue: DerivedCatalogue): object[] {
  const stated = catalogue.apply(changes);
  const kept = changes.flatMap((change) => {
    // A split wrote verdicts on pairs that nobody had seen.
    if (change.kind === 'verdict') return verb === 'split' ? [] : [change];
    return ['crops', 'aside', 'grade', 'facts'].includes(change.kind) ? [change] : asColumns(change, catalogue);
  });
  return [...kept, ...stated];
}

/** Rewrites each decision of a Match project so that it states what it did to the catalogue. Undo and redo still work. */
export function upgradeMatchLog(log: OldEntry[]): object[] {
  const decisions: OldEntry[] = [];
  const undone = new Set<string | undefined>();
  let catalogue: DerivedCatalogue | undefined;
  function standingCatalogue(): DerivedCatalogue {
    const standing = new DerivedCatalogue();
    for (const { id, changes } of decisions) if (!undone.has(id)) standing.apply(changes!);
    return standing;
  }

  return log.map((entry) => {
    if (!entry.changes) {
      if (entry.verb === 'undo') undone.add(entry.target);
      else undone.delete(entry.target);
      catalogue = undefined;
      return entry;
    }
    catalogue ??= standingCatalogue();
    decisions.push(entry);
    return { ...entry, changes: upgraded(entry, catalogue) };
  });
}
