import type { About, Facts, Grades, MatchChange } from '../../../matching/decisions.ts';
import { dateReader } from '../../../formats/dates.ts';
import type { Source } from '../../core/machine.ts';
import { checkedName } from '../../core/names.ts';
import { cardMaker, encountersOf, individualCard, type CropCard, type IndividualCard } from './cards.ts';
import { sourceOf } from '../crops/details.ts';
import { storedFeatures } from '../search/extracting.ts';
import type { MatchProject } from '../match-project.ts';
import { rankedPairs } from '../search/results.ts';
import { chancesOf } from '../review/reviewing.ts';

export interface Catalogue {
  individuals: IndividualCard[];
  unmatched: CropCard[];
  /** Likely pairs between two ids of an existing catalogue. */
  doubles: { a: CropCard; b: CropCard }[];
}

const CANDIDATES = 10;
const LONGEST_NOTES = 5000;

export function cropSource(project: MatchProject, id: string): Promise<Source> {
  return sourceOf(project, project.crop(id));
}

export async function listCatalogue(project: MatchProject): Promise<Catalogue> {
  const [cardOf, { open }] = [await cardMaker(project), await chancesOf(project)];
  const { graph } = project;
  const { compare } = new Intl.Collator('en', { numeric: true });
  const doubles = [];
  for (const { a, b, chance } of open()) {
    if (chance < 0.5) break;
    if ([a, b].every(({ id }) => graph.individualOf(id)?.known.length)) doubles.push({ a: cardOf(a), b: cardOf(b) });
  }
  return {
    individuals: graph.individuals
      .map((individual) => individualCard(project, individual, cardOf))
      .sort((a, b) => compare(a.id, b.id)),
    unmatched: [...project.crops.values()]
      .filter(({ id }) => !graph.individualOf(id))
      .sort((a, b) => a.image - b.image)
      .map(cardOf),
    doubles,
  };
}

/** The page of the individual that a crop shows. */
export async function openIndividual(project: MatchProject, crop: string) {
  const individual = project.graph.individualOf(crop);
  if (!individual) return;
  const card = individualCard(project, individual, await cardMaker(project));
  const merges = project.graph.linksOf(crop).filter(({ times }) => times > 0);
  const cardWith = (id: string) => card.crops.find((other) => other.id === id)!;
  return {
    ...card,
    encounters: encountersOf(card.crops),
    merges: merges.map(({ a, b }) => [cardWith(a), cardWith(b)]),
  };
}

/** The individuals that a crop may be, best first, each by its best pair. With a catalogue, only its individuals count. */
export async function candidatesFor(project: MatchProject, id: string): Promise<string[]> {
  const { pairs, groups } = await rankedPairs(project, project.settings.options);
  const { graph, journal } = project;
  const membersOf = new Map(groups.map((group) => [group[0].id, group]));
  const mine = new Set(
    groups.filter((group) => group.some((crop) => graph.of(crop.id) === graph.of(id))).map(([first]) => first.id),
  );
  const found = new Map<string[], string>();
  const offer = (other: string) => {
    const eligible = journal.state.numbering.known.size === 0 || graph.individualOf(other);
    if (eligible && !graph.known(id, other) && !found.has(graph.of(other)!)) found.set(graph.of(other)!, other);
  };
  for (const first of mine) for (const crop of membersOf.get(first)!) offer(crop.id);
  for (const { a, b } of pairs) {
    if (found.size >= CANDIDATES) break;
    if (mine.has(a.id) !== mine.has(b.id))
      for (const crop of membersOf.get((mine.has(a.id) ? b : a).id)!) offer(crop.id);
  }
  return [...found.values()].slice(0, CANDIDATES);
}

/** A photo's card, its candidates, and the verdicts that it is part of, latest first. */
export async function openCrop(project: MatchProject, id: string) {
  const cardOf = await cardMaker(project);
  const crop = project.crop(id);
  const verdicts = [...project.journal.state.verdicts.values()].reverse().flatMap(({ a, b, verdict }) => {
    const other = a === id || b === id ? project.crops.get(a === id ? b : a) : undefined;
    return other ? { other: cardOf(other), verdict } : [];
  });
  const candidates = (await candidatesFor(project, id)).map((other) => cardOf(project.crop(other)));
  const features = await storedFeatures(project, project.settings.options.preset, 'round', crop);
  return { crop: cardOf(crop), verdicts, candidates, guessedPigment: features?.pigment };
}

/** What is said of an individual is kept on one crop, so that if it is ever split only one part has it. */
export function describeIndividual(
  project: MatchProject,
  crop: string,
  { name, ...about }: About & { name?: string },
): Promise<void> {
  if ((about.notes?.length ?? 0) > LONGEST_NOTES)
    throw new Error(`Notes can have at most ${LONGEST_NOTES} characters.`);
  const blank = Object.fromEntries(Object.keys(about).map((field) => [field, '']));
  return project.journal.decide(() => ({
    verb: name === undefined ? 'describe' : 'name',
    changes: project.graph
      .of(project.crop(crop).id)!
      .map((member): MatchChange =>
        name === undefined
          ? { kind: 'about', crop: member, about: member === crop ? about : blank }
          : { kind: 'name', crop: member, name: member === crop ? checkedName(name) : '' },
      ),
  }));
}

export function describePhoto(
  project: MatchProject,
  id: string,
  grades: Grades,
  { date, ...rest }: Facts = {},
): Promise<void> {
  const facts = { ...rest, ...(date !== undefined && (date ? dateReader([])(date) : { date: undefined })) };
  const changes: MatchChange[] = [
    { kind: 'grade', crop: id, grades },
    { kind: 'facts', photo: project.crop(id).photo, facts },
  ];
  return project.journal.decide(() => ({ verb: 'describe', changes }));
}

export async function declareNew(project: MatchProject, crop: string, isNew: boolean): Promise<void> {
  const { standing } = (await cardMaker(project))(project.crop(crop));
  if (isNew && standing !== 'no match yet')
    throw new Error('Only a photo that was searched, and matches no other, can be a new animal.');
  return project.journal.decide(() => ({ verb: 'new', changes: [{ kind: 'new', crop, isNew }] }));
}

/** Makes some of an individual's crops another animal, and keeps each of the two parts whole. */
export function splitIndividual(project: MatchProject, leaving: string[]): Promise<void> {
  return project.journal.decide(({ numbering }) => {
    const { graph } = project;
    const staying = graph.of(leaving[0])!.filter((crop) => !leaving.includes(crop));
    if (staying.length === 0) throw new Error('Leave at least one photo with this individual.');
    const links = graph.linksOf(leaving[0]);
    const cut = links.filter(({ a, b }) => leaving.includes(a) !== leaving.includes(b));
    const kept = new Set(staying.map((crop) => numbering.known.get(crop)));
    const judged = [
      ...cut.map(({ a, b }) => ({ a, b, verdict: 'different' as const })),
      ...[staying, leaving].flatMap(([a, ...others]) => others.map((b) => ({ a, b, verdict: 'same' as const }))),
    ];
    const uncatalogued = leaving.filter((crop) => numbering.known.has(crop) && kept.has(numbering.known.get(crop)));
    const changes = [
      ...uncatalogued.map((crop): MatchChange => ({ kind: 'known', crop, id: '' })),
      ...judged.map((pair): MatchChange => ({ kind: 'verdict', ...pair })),
    ];
    return { verb: 'split', changes };
  });
}
