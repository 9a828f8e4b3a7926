import { group } from 'd3-array';
import type { Change } from '../../../sorting/decisions.ts';
import { labelling, namesIn } from './assigning.ts';
import { labelsByNumber } from '../../../sorting/label-groups.ts';
import type { SortProject } from '../sort-project.ts';

/** Images that have one label here, or none, and for which someone proposes another. */
export interface Dispute {
  mine: string;
  theirs: string;
  people: string[];
  images: Uint32Array;
}

export function imageOf({ images }: SortProject, subject: string): number | undefined {
  return /^[0-9a-f]{1,16}$/.test(subject) ? images.find(BigInt(`0x${subject}`)) : undefined;
}

export function ownLabels(project: SortProject): [string, string][] {
  const [{ owners }, labels] = [project.journal.state, labelsByNumber(project)];
  return Array.from(
    project.images.inKeyOrder((image) => !!labels[owners[image]]),
    (image) => [project.images.describe(image).key.toString(16), labels[owners[image]]],
  );
}

/** By label: what everyone agrees on for unsorted images, and the disagreements that have not been settled. */
function proposals(project: SortProject): { agreed: Dispute[]; disputed: Dispute[] } {
  const [{ owners, overruled }, labels] = [project.journal.state, labelsByNumber(project)];
  const all = [...project.team.votes].flatMap(([subject, votes]) => {
    const image = imageOf(project, subject);
    if (image === undefined) return [];
    const mine = labels[owners[image]] ?? '';
    const others = [...group(votes, ([, label]) => label)].filter(
      ([label]) => label !== mine && !overruled.has(`${image} ${label}`),
    );
    const agreed = !owners[image] && others.length === 1;
    return others.map(([theirs, said]) => ({ image, mine, theirs, agreed, people: said.map(([person]) => person) }));
  });
  const byLabel = (some: typeof all) =>
    Array.from(group(some, ({ mine, theirs }) => `${mine}\0${theirs}`).values(), (same) => ({
      mine: same[0].mine,
      theirs: same[0].theirs,
      people: [...new Set(same.flatMap(({ people }) => people))].sort(),
      images: Uint32Array.from(same, ({ image }) => image).sort(),
    })).sort((a, b) => b.images.length - a.images.length || a.theirs.localeCompare(b.theirs));
  return {
    agreed: byLabel(all.filter(({ agreed }) => agreed)),
    disputed: byLabel(all.filter(({ agreed }) => !agreed)),
  };
}

export function teamReport(project: SortProject) {
  const [{ owners }, labels] = [project.journal.state, labelsByNumber(project)];
  const { agreed, disputed } = proposals(project);
  const count = (some: Dispute[]) => new Set(some.flatMap(({ images }) => [...images])).size;
  return {
    people: project.team.agreement((subject) => labels[owners[imageOf(project, subject) ?? -1]]),
    agreed: count(agreed),
    disputed: count(disputed),
  };
}

export const nextDispute = (project: SortProject): Dispute | undefined => proposals(project).disputed.at(0);

export function acceptAgreed(project: SortProject): Promise<void> {
  return project.journal.decide((state) => {
    const given = proposals(project).agreed.map(({ theirs, images }) => ({
      names: namesIn(theirs),
      images: [...images],
    }));
    return { verb: 'settle', clicks: 1, changes: labelling(state, given) };
  });
}

/** The images in `taken` get the proposed label. The others stay as they are, and it is not proposed for them again. */
export function settleDispute(project: SortProject, { theirs, images }: Dispute, taken: number[]): Promise<void> {
  return project.journal.decide((state) => {
    const chosen = new Set(taken);
    const changes: Change[] = [
      { kind: 'overrule', label: theirs, images: images.filter((image) => !chosen.has(image)) },
    ];
    if (taken.length > 0) changes.push(...labelling(state, [{ names: namesIn(theirs), images: taken }]));
    return { verb: 'settle', clicks: 1, changes };
  });
}
