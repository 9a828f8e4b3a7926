import { nanoid } from 'nanoid';
import { Database, storedProjects } from '../storage/database.ts';
import { ImageStore, pictureIn } from '../storage/image-store.ts';
import type { Settings } from '../storage/schema.ts';
import type { Kind } from './commands.ts';
import { resumeWork } from './import/importing.ts';
import { messageOf } from './jobs.ts';
import type { Machine } from './machine.ts';
import { MatchProject } from './match/match-project.ts';
import type { Project } from './project.ts';
import { SortProject } from './sort/sort-project.ts';

export interface ProjectCard {
  id: string;
  name: string;
  images: number;
  kind?: Kind;
  /** Images sorted, or pairs confirmed. */
  done: number;
  /** When it was last worked on. */
  at: number;
  cover: Blob[];
  background?: readonly number[];
  /** Why it cannot be opened. */
  problem?: string;
}

const COVER_IMAGES = 4;

export async function createProject(name: string, kind: Kind = 'sort'): Promise<string> {
  const id = nanoid(10);
  const shared = { name, created: Date.now(), device: nanoid(10), seed: 0 };
  const settings: Settings =
    kind === 'sort'
      ? { ...shared, kind, dimensions: 64 }
      : { ...shared, kind, options: { preset: 'flukes', method: 'default' }, matching: false };
  const database = await Database.open(id, 'decisions');
  await database.claim(nanoid());
  await database.write(['settings'], (writing) => [writing.objectStore('settings').put(settings, 'project')]);
  database.close();
  return id;
}

/** Opening makes this the one writer, and resumes the project's work. */
export async function openProject(
  id: string,
  machine: Machine,
  changed: () => void = () => undefined,
): Promise<Project> {
  const decisions = await Database.open(id, 'decisions');
  const database = await Database.open(id, 'images');
  const token = nanoid();
  await Promise.all([decisions.claim(token), database.claim(token)]);
  const settings = await decisions.read.get('settings', 'project');
  if (!settings) throw new Error('This project is damaged: the browser has lost its settings.');

  const parts = { decisions, database, images: await ImageStore.open(database), machine, changed };
  const project = settings.kind === 'sort' ? new SortProject(settings, parts) : new MatchProject(settings, parts);
  for (const file of await decisions.read.getAll('proposals')) project.team.merge(file);
  await project.load();
  await resumeWork(project);
  return project;
}

async function readCard(id: string): Promise<ProjectCard> {
  const decisions = await Database.open(id, 'decisions');
  const settings = await decisions.read.get('settings', 'project');
  const tally = await decisions.read.get('tally', 'project');
  decisions.close();
  if (!settings) throw new Error('The browser has lost this project’s settings.');

  const database = await Database.open(id, 'images');
  const indexes = await database.read.getAll('index');
  // Spread over the packs, since neighbours in a folder look alike.
  const shown = Math.min(COVER_IMAGES, indexes[0]?.keys.length ?? 0);
  const cover: Blob[] = [];
  for (let i = 0; i < shown; i++) {
    const number = Math.floor((i * indexes.length) / shown);
    const pack = await database.read.get('packs', number);
    const slot = Math.floor((i * indexes[number].keys.length) / shown);
    if (pack) cover.push(pictureIn(pack, indexes[number], slot, true).blob);
  }
  database.close();

  return {
    id,
    name: settings.name,
    images: indexes.reduce((sum, { keys }) => sum + keys.length, 0),
    kind: settings.kind,
    done: tally?.done ?? 0,
    at: tally?.at ?? settings.created,
    cover,
    background: settings.kind === 'sort' ? settings.recognised?.background : undefined,
  };
}

/** The stored projects, latest first. There is no list of them to lose: each is found by its database. */
export async function listProjects(): Promise<ProjectCard[]> {
  const unreadable = { name: 'Unreadable project', images: 0, done: 0, at: 0, cover: [] };
  const cards = (await storedProjects()).map((id) =>
    readCard(id).catch((error: unknown) => ({ id, ...unreadable, problem: messageOf(error) })),
  );
  return (await Promise.all(cards)).sort((a, b) => b.at - a.at);
}
