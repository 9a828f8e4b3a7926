import { group } from 'd3-array';
import type { Judged } from '../decisions.ts';
import type { Draft } from './draft.ts';
import { bySeniority, found, merge, releaseIfUnfounded, split } from './membership.ts';

// What a verdict does to the catalogue.

/** `merge` says that the person has seen both individuals and agrees to join them, and perhaps whose id to `keep`. */
export type Judgement = Judged & { merge?: { keep?: string } };

/** Returns false, and changes nothing, if that would be a merge that the person has not agreed to. */
function join(draft: Draft, { a, b, merge: consent }: Judgement): boolean {
  const { register } = draft;
  const heads = [a, b].flatMap((crop) => register.headOfCrop(crop) ?? []);
  if (heads.length === 0) found(draft, [a, b], false);
  else if (heads.length === 1) {
    const [member, newcomer] = register.assignments.has(a) ? [a, b] : [b, a];
    // It goes to its partner's own entry, so that the two stay together if a merge is taken back.
    draft.assign(newcomer, { individual: register.assignments.get(member)!.individual, isDirect: false });
  } else if (heads[0] !== heads[1]) {
    if (!consent) return false;
    const kept = heads.find(({ key }) => key === consent.keep) ?? bySeniority(register, heads)[0];
    merge(draft, kept.key, heads.find((head) => head !== kept)!.key);
  }
  return true;
}

/** Parts the two crops, unless something else still holds them together. That is left as a contradiction to review. */
function part(draft: Draft, { a, b, verdict }: Judged): void {
  const { assignments } = draft.register;
  const { crops } = draft.individualOf(a)!;
  const directEntry = (crop: string) =>
    assignments.get(crop)!.isDirect ? assignments.get(crop)!.individual : undefined;
  // An id was not given for a photo that was added by hand later, so it never leaves with one.
  const addedLater = new Set(crops.slice(1).filter((crop) => directEntry(crop) && draft.wasAssignedByHand(crop)));
  // A "different" on two photos that were given one id takes one out: that which was added later, or else the second.
  const isLoosened = verdict === 'different' && directEntry(a) === directEntry(b);
  const loosened = addedLater.has(a) && !addedLater.has(b) ? a : b;
  const anchorOf = (crop: string) => (isLoosened && crop === loosened ? undefined : directEntry(crop));

  function heldTo(start: string): string[] {
    const held = new Set([start]);
    for (const crop of held) {
      const anchor = anchorOf(crop);
      for (const other of crops)
        if ((anchor && anchor === anchorOf(other)) || draft.verdictOn(crop, other)?.verdict === 'same') held.add(other);
    }
    return [...held];
  }
  const withA = heldTo(a);
  if (withA.includes(b)) return;

  // The id stays with the side that was put there directly, or else with the earlier. Only if the two crops that it was
  // first given for are parted does it go with the larger.
  const sides = [withA, heldTo(b)];
  const own = (side: string[]) => side.filter((crop) => !addedLater.has(crop));
  const anchors = (side: string[]) => own(side).filter(anchorOf).length;
  const place = (side: string[]) => crops.findIndex((crop) => side.includes(crop));
  const founders = own(crops).slice(0, 2);
  const partsFounders = sides.every((side) => founders.some((crop) => side.includes(crop)));
  const size = (side: string[]) => (partsFounders ? own(side).length : 0);
  sides.sort((x, y) => anchors(y) - anchors(x) || size(y) - size(x) || place(x) - place(y));
  split(draft, sides[1]);
  for (const crop of [a, b]) releaseIfUnfounded(draft, crop);
}

/** Outward from the crops that have an individual, so that a chain of new photos makes one individual and no merge. */
function inChains(draft: Draft, pairs: Judgement[]): Judgement[] {
  const ends = pairs.flatMap((pair) => [pair.a, pair.b].map((crop) => ({ crop, pair })));
  const byCrop = group(ends, ({ crop }) => crop);
  const ordered = new Set<Judgement>();
  function spreadFrom(crops: string[]): void {
    const reached = new Set(crops);
    for (const crop of reached) {
      for (const { pair } of byCrop.get(crop)!) {
        ordered.add(pair);
        reached.add(pair.a).add(pair.b);
      }
    }
  }
  spreadFrom([...byCrop.keys()].filter((crop) => draft.register.assignments.has(crop)));
  for (const pair of pairs) if (!ordered.has(pair)) spreadFrom([pair.a]);
  return [...ordered];
}

export function addVerdict(draft: Draft, { a, b, verdict, by, note }: Judged): void {
  draft.add({ kind: 'verdict', a, b, verdict, by, note });
}

/** Records verdicts with what follows from them. Returns the pairs that were held back as unasked merges. */
export function applyVerdicts(draft: Draft, judgements: Judgement[]): Judged[] {
  const { register } = draft;
  for (const pair of judgements.filter(({ verdict }) => verdict !== 'same')) {
    const head = register.headOfCrop(pair.a);
    const isDenial = pair.verdict === 'different' || draft.verdictOn(pair.a, pair.b)?.verdict === 'same';
    addVerdict(draft, pair);
    if (isDenial && head && head === register.headOfCrop(pair.b)) part(draft, pair);
  }
  const heldBack: Judged[] = [];
  const matches = judgements.filter(({ verdict }) => verdict === 'same');
  for (const pair of inChains(draft, matches)) {
    if (join(draft, pair)) addVerdict(draft, pair);
    else heldBack.push(pair);
  }
  return heldBack;
}
