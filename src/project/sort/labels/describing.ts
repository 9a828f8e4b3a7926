import { aphiaIdIn, taxonId } from '../../../formats/taxonomy.ts';
import type { Change } from '../../../sorting/decisions.ts';
import { detailsOf, knownDetails, type LabelDetails } from '../../../sorting/record/label-details.ts';
import { labelsDownTo, splitLabel } from '../../../sorting/record/paths.ts';
import type { Sort } from '../parts.ts';

type Known = Sort<'journal' | 'taxonomy'>;

/** Where a label lies in the tree: under the taxa that its first name belongs to, if that is a known taxon. */
export function pathOf({ taxonomy }: Known, label: string): string[] {
  const names = taxonomy.spellingOf(label) ? [label] : splitLabel(label);
  return [...taxonomy.lineageOf(names[0]), ...names];
}

/** The label of each node on that path. A taxon above it goes by its name alone. */
export function lineOf({ taxonomy }: Known, label: string): string[] {
  const labels = taxonomy.spellingOf(label) ? [label] : labelsDownTo(label);
  return [...taxonomy.lineageOf(labels[0]), ...labels];
}

export function labelsUnder(parts: Known, path: string[]): string[] {
  return parts.journal.state.labels.all.filter((label) => {
    const own = pathOf(parts, label);
    return path.every((name, depth) => own[depth] === name);
  });
}

/** The details of the last label of a line, from what was typed, imported and inherited. */
export function detailsAt({ journal, taxonomy }: Known, line: string[]): LabelDetails {
  return detailsOf(line, journal.state.labelDetails, (label) => taxonomy.detailsOf(label));
}

/** The lines that end at a node. There are two if it has both `Calanus`, as a taxon, and `Copepoda/Calanus`. */
function linesTo(parts: Known, path: string[]): string[][] {
  const lines = labelsUnder(parts, path).map((label) => lineOf(parts, label).slice(0, path.length));
  if (lines.length === 0 || path.length === 0) throw new Error('That label no longer exists.');
  return [...new Map(lines.map((line) => [line.at(-1), line])).values()];
}

/** What was typed about a node of the tree, and what it would have without that. */
export function labelDetails(parts: Known, path: string[]): { typed: LabelDetails; otherwise: LabelDetails } {
  const lines = linesTo(parts, path);
  const typed = new Map(parts.journal.state.labelDetails);
  const line = lines.find((other) => typed.has(other.at(-1))) ?? lines[0];
  const own = typed.get(line.at(-1)) ?? {};
  typed.delete(line.at(-1));
  return { typed: own, otherwise: detailsOf(line, typed, (label) => parts.taxonomy.detailsOf(label)) };
}

function checkedId(typed = '', read: (text: string) => string, name: string): string | undefined {
  const text = typed.trim();
  if (!text) return;
  const id = read(text).replace(/^0+/, '');
  if (!id) throw new Error(`“${text}” is not ${name}, which is a whole number above 0.`);
  return id;
}

/** Replaces what was typed about a node. What is left blank comes from the taxonomy, or from the labels above. */
export function describeLabel(parts: Known, path: string[], typed: LabelDetails): Promise<void> {
  const details = knownDetails({
    ecotaxaId: checkedId(typed.ecotaxaId, taxonId, 'an EcoTaxa id'),
    aphiaId: checkedId(typed.aphiaId, aphiaIdIn, 'an AphiaID'),
    scientificName: typed.scientificName?.trim() || undefined,
    kingdom: typed.kingdom?.trim() || undefined,
    isLiving: typed.isLiving,
  });
  return parts.journal.decide(() => ({
    verb: 'describe',
    clicks: 0,
    changes: linesTo(parts, path).map((line): Change => ({ kind: 'describe', label: line.at(-1), details })),
  }));
}
