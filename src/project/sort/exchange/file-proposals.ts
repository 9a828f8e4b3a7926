import { greatest, group, sort } from 'd3-array';
import { xxhash64 } from 'hash-wasm';
import { nanoid } from 'nanoid';
import type { SourceKind } from '../../../sorting/record/source-kinds.ts';
import { precedenceOf } from '../../../sorting/record/precedence.ts';
import type { SortState } from '../../../sorting/state.ts';
import { originOf } from '../../../storage/import-store.ts';
import type { Attachment, Origin, StoredAnswers } from '../../../storage/schema.ts';
import { fileKey, folderPath } from '../../import/queue.ts';
import { assignLabels, namesIn } from '../labels/assigning.ts';
import { imageOf } from '../labels/team-labels.ts';
import type { Sort } from '../parts.ts';

// A file's labels that gave way to the person's are kept as a colleague's are. They can also be taken all at once.

export type Proposing = Sort<'images' | 'journal' | 'team' | 'settings'>;

/** A file that is being applied. */
export interface LabelSource {
  attachment: Attachment;
  /** What the record calls it. */
  name: string;
  sourceKind: SourceKind;
  step: string;
}

export interface Proposed {
  label: string;
  seen: boolean;
}

type FromFile = Required<StoredAnswers>;

const LONGEST_PERSON = 200;

const fileNameIn = (path: string) => path.slice(folderPath(path).length);
const filesIn = ({ team }: Sort<'team'>) => team.held.filter((held): held is FromFile => !!held.dropped);

/** In EcoTaxa's names a slash is no branch. A taxon that the person has put on a branch is still that taxon. */
export function namesFrom({ labels }: SortState, label: string, sourceKind: SourceKind): string[] {
  if (!label) return [];
  if (sourceKind !== 'ecotaxa') return namesIn(label);
  const onBranch = labels.isInUse(label) ? undefined : labels.endingWith(label);
  return onBranch ? namesIn(onBranch) : [label];
}

/** A corrected table is often dropped apart from its folder, so any file of its name gives way on the images in both. */
async function withdrawEarlier(parts: Proposing, name: string, subjects: () => Set<string>): Promise<boolean> {
  const namesakes = filesIn(parts).filter(({ person }) => fileNameIn(person) === fileNameIn(name));
  const named = namesakes.length > 0 ? subjects() : new Set();
  const outdated = namesakes.filter(({ answers }) => answers.some(([subject]) => named.has(subject)));
  for (const file of outdated)
    await parts.team.replace({ ...file, answers: file.answers.filter(([subject]) => !named.has(subject)) });
  return outdated.length > 0;
}

/** Of the images that a file labels, keeps the labels of those in `kept`. Returns what the person should know. */
export async function proposeFromFile(
  parts: Proposing,
  { attachment, name, sourceKind, step }: LabelSource,
  labelled: Iterable<number>,
  kept: Map<number, Proposed>,
): Promise<string[]> {
  const { images, team, settings } = parts;
  const subjectOf = (image: number) => images.describe(image).key.toString(16);
  const hasWithdrawn = await withdrawEarlier(parts, name, () => new Set(Array.from(labelled, subjectOf)));

  const origin = originOf(attachment);
  const device = `file-${await xxhash64(fileKey(origin))}`;
  const held = filesIn(parts).find((file) => file.device === device);
  // A file is applied again as more of its images come, and then what it proposed for the others stays.
  const earlier = attachment.among === undefined ? undefined : held;
  const answers = new Map(earlier?.answers);
  const validated = new Set(earlier?.dropped.validated.filter((subject) => answers.has(subject)));
  for (const [image, { label, seen }] of kept) {
    if (label) answers.set(subjectOf(image), label);
    if (seen) validated.add(subjectOf(image));
  }
  const hasChanged = kept.size > 0 || (!earlier && !!held?.answers.length);
  if (hasChanged) {
    await team.replace({
      kind: 'sort',
      device,
      person: name.slice(-LONGEST_PERSON),
      at: Date.now(),
      answers: [...answers],
      dropped: { ...origin, sourceKind, step, validated: [...validated] },
    });
  }
  if (hasChanged || hasWithdrawn) await settings.revise();
  return kept.size > 0 ? [`Your own decision was kept for ${kept.size} of its images.`] : [];
}

/** A file's labels that still differ from those here, and have not been turned down. */
function openIn({ images, journal: { state } }: Proposing, { answers, dropped }: FromFile): Map<number, Proposed> {
  const validated = new Set(dropped.validated);
  const open = new Map<number, Proposed>();
  for (const [subject, label] of answers) {
    const image = imageOf(images, subject);
    if (image === undefined || state.overruled.has(`${image} ${label}`)) continue;
    if (precedenceOf(state, image, { label }) !== 'same') open.set(image, { label, seen: validated.has(subject) });
  }
  return open;
}

export interface FileProposals extends Pick<Origin, 'source' | 'path'> {
  images: Uint32Array;
  /** It came with the latest drop that proposed anything. */
  isLatest: boolean;
}

/** The files that have labels to take. */
export function fileProposals(parts: Proposing): FileProposals[] {
  const files = filesIn(parts);
  const latest = greatest(files, ({ at }) => at)?.dropped.step;
  return files.flatMap((file) => {
    const { source, path, step } = file.dropped;
    const images = Uint32Array.from(openIn(parts, file).keys());
    return images.length > 0 ? { source, path, images, isLatest: step === latest } : [];
  });
}

/** Gives the labels that these files propose, with the status that they give them, as one step. The later file wins. */
export async function takeProposals(parts: Proposing, origins: Origin[]): Promise<void> {
  const keys = new Set(origins.map(fileKey));
  const files = filesIn(parts).filter(({ dropped }) => keys.has(fileKey(dropped)));
  const step = nanoid(10);
  for (const file of sort(files, ({ at }) => at)) {
    if (openIn(parts, file).size === 0) continue;
    const { sourceKind } = file.dropped;
    await parts.journal.decide((state) => {
      const open = openIn(parts, file);
      const byLabel = group(open.keys(), (image) => open.get(image)!.label);
      const given = Array.from(byLabel, ([label, images]) => ({
        names: namesFrom(state, label, sourceKind),
        images,
        seen: images.filter((image) => open.get(image)!.seen),
      }));
      return { verb: 'settle', clicks: 1, source: file.person, sourceKind, step, changes: assignLabels(state, given) };
    });
  }
}
