import { group } from 'd3-array';
import type { Change } from '../../../sorting/decisions.ts';
import { labelsByNumber } from '../../../sorting/label-groups.ts';
import { precedenceOf } from '../../../sorting/record/precedence.ts';
import { UNSORTED } from '../../../sorting/state.ts';
import type { ImageStore } from '../../../storage/image-store.ts';
import * as answers from '../../core/answers.ts';
import type { Sort } from '../parts.ts';
import { assignLabels, namesIn } from './assigning.ts';
import { answersAbout, withOwnKeys } from './subjects.ts';

type Parts = Sort<'images' | 'journal' | 'team'>;

/** Images that have one label here, or none, and for which someone proposes another. */
export interface Dispute {
  mine: string;
  theirs: string;
  people: string[];
  images: Uint32Array;
}

/** One other label for one image. */
interface Proposed extends Omit<Dispute, 'images'> {
  image: number;
  /** The image is unsorted, the person never took that label from it, and nobody proposes anything else. */
  isAgreed: boolean;
}

/** Once merged, a verdict file names an image by its key, in hexadecimal. */
export function imageOf(images: ImageStore, subject: string): number | undefined {
  return /^[0-9a-f]{1,16}$/.test(subject) ? images.find(BigInt(`0x${subject}`)) : undefined;
}

export async function exportAnswers(
  { images, journal, settings }: Sort<'images' | 'journal' | 'settings'>,
  person: string,
): Promise<Blob> {
  const { owners } = journal.state;
  const labels = labelsByNumber(journal.state);
  const own = await answersAbout(images, (image) => labels[owners[image]]);
  return answers.exportAnswers(settings, person, own);
}

export function mergeAnswers(parts: Sort<'images' | 'settings' | 'team'>, file: Blob): Promise<answers.Merged> {
  const isHere = (subject: string) => imageOf(parts.images, subject) !== undefined;
  return answers.mergeAnswers(parts, file, isHere, (given) => withOwnKeys(parts.images, given));
}

/** What others say that differs from the labels here, and has not been turned down. */
function openProposals({ images, journal, team }: Parts): Proposed[] {
  const { owners, overruled } = journal.state;
  const labels = labelsByNumber(journal.state);
  return [...team.votes].flatMap(([subject, votes]) => {
    const image = imageOf(images, subject);
    if (image === undefined) return [];
    const mine = labels[owners[image]] ?? '';
    const byLabel = group(votes.keys(), (person) => votes.get(person)!);
    const others = [...byLabel].filter(([label]) => label !== mine && !overruled.has(`${image} ${label}`));
    const isUnopposed = (label: string) =>
      owners[image] === UNSORTED && precedenceOf(journal.state, image, { label }) === 'take';
    return others.map(([theirs, people]) => ({
      image,
      mine,
      theirs,
      people,
      isAgreed: others.length === 1 && isUnopposed(theirs),
    }));
  });
}

/** One for each pair of labels, largest first. */
function disputesOf(proposals: Proposed[]): Dispute[] {
  const byLabels = group(proposals, ({ mine, theirs }) => `${mine}\0${theirs}`);
  const disputes = Array.from(byLabels.values(), (same) => ({
    mine: same[0].mine,
    theirs: same[0].theirs,
    people: [...new Set(same.flatMap(({ people }) => people))].sort(),
    images: Uint32Array.from(same, ({ image }) => image).sort(),
  }));
  return disputes.sort((a, b) => b.images.length - a.images.length || a.theirs.localeCompare(b.theirs));
}

export function teamReport(parts: Parts) {
  const { images, team, journal } = parts;
  const labels = labelsByNumber(journal.state);
  const proposals = openProposals(parts);
  const countImages = (some: Proposed[]) => new Set(some.map(({ image }) => image)).size;
  function ownLabel(subject: string) {
    const image = imageOf(images, subject);
    return image === undefined ? undefined : labels[journal.state.owners[image]];
  }
  return {
    people: team.agreement(ownLabel),
    agreed: countImages(proposals.filter(({ isAgreed }) => isAgreed)),
    disputed: countImages(proposals.filter(({ isAgreed }) => !isAgreed)),
  };
}

export function nextDispute(parts: Parts): Dispute | undefined {
  return disputesOf(openProposals(parts).filter(({ isAgreed }) => !isAgreed)).at(0);
}

export function acceptAgreed(parts: Parts): Promise<void> {
  return parts.journal.decide((state) => {
    const agreed = disputesOf(openProposals(parts).filter(({ isAgreed }) => isAgreed));
    const given = agreed.map(({ theirs, images }) => ({ names: namesIn(theirs), images: [...images] }));
    const source = [...new Set(agreed.flatMap(({ people }) => people))].sort().join(', ');
    return { verb: 'settle', clicks: 1, source, changes: assignLabels(state, given) };
  });
}

/** The images in `taken` get the proposed label. For each image, the label that loses is not proposed again. */
export function settleDispute(
  { journal }: Sort<'journal'>,
  dispute: Dispute,
  taken: number[],
  seen: number[] = [],
): Promise<void> {
  const { mine, theirs, people, images } = dispute;
  return journal.decide((state) => {
    const chosen = new Set(taken);
    const changes: Change[] = [
      { kind: 'overrule', label: theirs, images: images.filter((image) => !chosen.has(image)) },
    ];
    if (taken.length > 0) {
      const given = { names: namesIn(theirs), images: taken, seen: seen.filter((image) => chosen.has(image)) };
      changes.push({ kind: 'overrule', label: mine, images: Uint32Array.from(taken) }, ...assignLabels(state, [given]));
    }
    return { verb: 'settle', clicks: 1, source: people.join(', '), changes };
  });
}
