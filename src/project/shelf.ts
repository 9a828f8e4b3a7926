import { nanoid } from 'nanoid';
import { Database, storedProjects } from '../storage/database.ts';
import { pictureIn } from '../storage/image-store.ts';
import type { Settings } from '../storage/schema.ts';
import { messageOf } from './jobs.ts';

export interface ProjectCard {
  id: string;
  name: string;
  images: number;
  sorted: number;
  /** When it was last worked on. */
  at: number;
  cover: Blob[];
  background?: readonly number[];
  /** Why it cannot be opened. */
  problem?: string;
}

const COVER_IMAGES = 4;

export async function createProject(name: string): Promise<string> {
  const id = nanoid(10);
  const settings: Settings = { kind: 'sort', name, created: Date.now(), device: nanoid(10), seed: 0, dimensions: 64 };
  const database = await Database.open(id, 'decisions');
  await database.claim(nanoid());
  await database.write(['settings'], (writing) => [writing.objectStore('settings').put(settings, 'project')]);
  database.close();
  return id;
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
    sorted: tally?.sorted ?? 0,
    at: tally?.at ?? settings.created,
    cover,
    background: settings.recognised?.background,
  };
}

/** The stored projects, latest first. There is no list of them to lose: each is found by its database. */
export async function listProjects(): Promise<ProjectCard[]> {
  const unreadable = { name: 'Unreadable project', images: 0, sorted: 0, at: 0, cover: [] };
  const cards = (await storedProjects()).map((id) =>
    readCard(id).catch((error: unknown) => ({ id, ...unreadable, problem: messageOf(error) })),
  );
  return (await Promise.all(cards)).sort((a, b) => b.at - a.at);
}
