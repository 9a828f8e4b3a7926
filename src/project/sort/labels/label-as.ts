import type { Bookmark, Change } from '../../../sorting/decisions.ts';
import { lastName, tidyPath } from '../../../sorting/record/paths.ts';
import type { Sort } from '../parts.ts';
import { assignLabels, confirming, namesIn } from './assigning.ts';
import { checkSelection, leftInPlace, takeOut } from './editing.ts';
import type { Judgement } from './judgement.ts';
import { summarise } from './summaries.ts';

// "Label as…": the person types a label for some images, wherever they are.

type Known = Sort<'journal' | 'taxonomy'>;

const MOST_CHOICES = 30;
const EXAMPLES = 6;

export interface LabelChoice {
  label: string;
  kind: 'label' | 'taxon' | 'new';
  images: number;
  examples: number[];
}

/** The label that typed text stands for: one of the project's, a known taxon, or a new one. */
export function resolveLabel({ journal, taxonomy }: Known, typed: string): string {
  const text = tidyPath(typed);
  return journal.state.labels.meantBy(typed) ?? taxonomy.spellingOf(text) ?? text;
}

/** What the typed text stands for, then the labels and taxa that hold it. Those in most use come first. */
export function labelChoices(parts: Known, typed: string): LabelChoice[] {
  const { state } = parts.journal;
  const text = typed.trim().toLowerCase();
  const holdsText = (label: string) => label.toLowerCase().includes(text);
  const startsWithText = (label: string) => lastName(label).toLowerCase().startsWith(text);
  const sizeOf = (label: string) => state.labels.sizeOf(label);

  const labels = state.labels.all.filter(holdsText).sort((a, b) => sizeOf(b) - sizeOf(a));
  const taxa = text ? parts.taxonomy.names.filter(holdsText).sort((a, b) => a.length - b.length) : [];
  const ordered = [...labels, ...taxa.filter(startsWithText), ...taxa];
  if (text) ordered.unshift(resolveLabel(parts, typed));
  const shown = [...new Set(ordered)].slice(0, MOST_CHOICES);

  const largest = shown.flatMap((label) => state.labels.largestOf(label) ?? state.labels.clustersOf(label).slice(0, 1));
  const examples = new Map(summarise(state, largest, EXAMPLES).map(({ title, examples }) => [title, examples]));
  return shown.map((label) => {
    const unused = parts.taxonomy.spellingOf(label) ? 'taxon' : 'new';
    return {
      label,
      kind: examples.has(label) ? 'label' : unused,
      images: sizeOf(label),
      examples: examples.get(label) ?? [],
    };
  });
}

/** The page of growing that is on screen, and should stay there. */
export interface OpenPage {
  cluster: string;
  bookmark: Bookmark;
}

/** Gives the selected images that label, and returns it. Those that were on screen are validated. */
export async function labelImages(parts: Known, judgement: Judgement, typed: string, page?: OpenPage): Promise<string> {
  checkSelection(judgement);
  if (!typed.trim()) throw new Error('Type a label first.');
  const { selected, clicks } = judgement;
  const wasSeen = new Set(judgement.seen);
  const seen = selected.filter((image) => wasSeen.has(image));
  let label = '';
  await parts.journal.decide((state) => {
    label = resolveLabel(parts, typed);
    const hasLabel = (image: number) => state.labels.of(state.clusterOf(image)) === label;
    const moved = selected.filter((image) => !hasLabel(image));
    const changes: Change[] = [
      ...leftInPlace(state, judgement),
      ...takeOut(state, moved),
      ...confirming(state, seen.filter(hasLabel)),
    ];
    if (moved.length > 0) changes.push(...assignLabels(state, [{ names: namesIn(label), images: moved, seen }]));
    const cluster = changes.find((change) => change.kind === 'accept')?.cluster ?? state.clusterOf(selected[0])!.id;
    const excluded = Uint32Array.from(judgement.excluded ?? []);
    if (excluded.length > 0) changes.push({ kind: 'reject', cluster, images: excluded });
    if (page) changes.push({ kind: 'bookmark', ...page });
    return { verb: 'label', clicks, changes };
  });
  return label;
}
