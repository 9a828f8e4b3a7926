import { writeCsv } from '../../formats/csv.ts';
import { swapIfOnItsSide } from '../../formats/photo-tables.ts';
import type { Verdict } from '../../matching/decisions.ts';
import type { Individual } from '../../matching/identities.ts';
import type { Box, Size } from '../../math/box.ts';
import type { Source } from '../machine.ts';
import { checkedName } from '../names.ts';
import { sourceOf } from './details.ts';
import type { Crop, MatchProject } from './match-project.ts';

export interface CropCard {
  id: string;
  image: number;
  path: string;
  box: Box;
  photo: Size;
  /** Present once it has been matched with another. */
  individual?: { number: number; name: string; crops: number };
}

export interface Catalogue {
  individuals: { number: number; name: string; crops: CropCard[] }[];
  unmatched: CropCard[];
}

/** After a merge of two named individuals, both names stand until the person types one. */
function nameOf({ journal }: MatchProject, { crops }: Individual): string {
  return [...new Set(crops.map((crop) => journal.state.names.get(crop)))].filter(Boolean).sort().join(' = ');
}

export async function cropCard(project: MatchProject, { id, image, box }: Crop): Promise<CropCard> {
  const { width, height } = project.images.describe(image);
  const known = project.identities.of(id);
  const individual = known?.number
    ? { number: known.number, name: nameOf(project, known), crops: known.crops.length }
    : undefined;
  return { id, image, box, photo: { width, height }, path: (await project.images.origin(image)).path, individual };
}

export function cropSource(project: MatchProject, id: string): Promise<Source> {
  return sourceOf(project, project.crop(id));
}

export async function listCatalogue(project: MatchProject): Promise<Catalogue> {
  const cards = new Map<string, CropCard>();
  // In import order, which reads each pack's paths once.
  for (const crop of [...project.crops.values()].sort((a, b) => a.image - b.image))
    cards.set(crop.id, await cropCard(project, crop));
  return {
    individuals: project.identities.individuals().map((individual) => ({
      number: individual.number,
      name: nameOf(project, individual),
      crops: individual.crops.flatMap((id) => cards.get(id) ?? []),
    })),
    unmatched: [...cards.values()].filter(({ id, individual }) => !individual && !project.crops.get(id)?.aside),
  };
}

/** The verdicts that a crop is part of, latest first, so that any can be looked at again. */
export function verdictsOn(project: MatchProject, id: string): Promise<{ other: CropCard; verdict: Verdict }[]> {
  const own = [...project.journal.state.verdicts.values()].filter(({ a, b }) => a === id || b === id).reverse();
  const others = own.flatMap(({ a, b, verdict }) => {
    const other = project.crops.get(a === id ? b : a);
    return other ? [{ other, verdict }] : [];
  });
  return Promise.all(others.map(async ({ other, verdict }) => ({ other: await cropCard(project, other), verdict })));
}

/** The name is kept on one crop, so that if the individual is ever split only one part has it. */
export function nameIndividual(project: MatchProject, crop: string, typed: string): Promise<void> {
  const name = checkedName(typed);
  return project.journal.decide(({ names }) => {
    const others = project.identities
      .of(project.crop(crop).id)!
      .crops.filter((other) => other !== crop && names.get(other));
    return {
      verb: 'name',
      changes: [
        ...others.map((other) => ({ kind: 'name' as const, crop: other, name: '' })),
        { kind: 'name', crop, name },
      ],
    };
  });
}

export async function pathsByImage({ images }: MatchProject): Promise<string[][]> {
  const paths: string[][] = [];
  for await (const files of images.files()) for (const { image, path } of files) (paths[image] ??= []).push(path);
  return paths;
}

/** A row for each crop of each path. */
export async function exportCatalogue(project: MatchProject): Promise<Blob> {
  const paths = await pathsByImage(project);
  const rows = [...project.crops.values()].flatMap(({ id, image, aside, ...crop }) => {
    const box = swapIfOnItsSide(crop.box);
    const individual = project.identities.of(id)!;
    const status = individual.number ? 'matched' : aside ? 'set aside' : 'unmatched';
    const cells = [
      individual.number || '',
      nameOf(project, individual),
      status,
      box.x0,
      box.y0,
      box.x1,
      box.y1,
      box.rotate,
    ];
    return paths[image].map((path) => ({ order: individual.number || Infinity, path, cells: [path, ...cells] }));
  });
  rows.sort((a, b) => a.order - b.order || a.path.localeCompare(b.path));
  const header = ['image', 'individual', 'name', 'status', 'x0', 'y0', 'x1', 'y1', 'rotate'];
  return writeCsv(header, [rows.map(({ cells }) => cells)], 'spreadsheet');
}
