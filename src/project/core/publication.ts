import { customAlphabet } from 'nanoid';
import { writeArchive, type Event } from '../../formats/darwin-core.ts';
import type { Publication } from '../../storage/schema.ts';
import type { CommonSettings } from './settings.ts';

type Publishing = { settings: CommonSettings };

const HUMPBACK = { scientificName: 'Megaptera novaeangliae', aphiaId: '137092' };

const newId = customAlphabet('0123456789abcdefghijklmnopqrstuvwxyz', 12);

/** What the person has typed, or else what the project suggests. The id is empty until the first export. */
export function publicationOf({ settings }: Publishing): Publication {
  const { name, person = '', publication = {} } = settings.current;
  const isFlukes = settings.current.kind === 'match' && settings.current.options.preset === 'flukes';
  const scientificName = publication.scientificName ?? (isFlukes ? HUMPBACK.scientificName : '');
  return {
    id: '',
    abstract: '',
    email: '',
    institution: '',
    country: '',
    licence: 'CC BY 4.0',
    kingdom: 'Animalia',
    identifiedBy: '',
    ...publication,
    title: publication.title || name,
    contact: publication.contact || person,
    scientificName,
    aphiaId: publication.aphiaId || (scientificName === HUMPBACK.scientificName ? HUMPBACK.aphiaId : ''),
  };
}

export async function describePublication(
  { settings }: Publishing,
  part: Partial<Omit<Publication, 'id'>>,
): Promise<void> {
  await settings.settled();
  return settings.revise({ publication: { ...settings.current.publication, ...part } });
}

export async function publish(parts: Publishing, events: Event[], methods: string): Promise<Blob> {
  const { settings } = parts;
  // The field that was left for the button may still be being saved.
  await settings.settled();
  const { contact, email, country } = publicationOf(parts);
  if (!contact) throw new Error('An archive needs a contact. Type a name for it.');
  if (email && !/^\S+@\S+$/.test(email)) throw new Error(`“${email}” is not an e-mail address.`);
  if (!/^([a-z]{2})?$/i.test(country))
    throw new Error(`A country’s code has two letters, such as NO, and not “${country}”.`);
  // OBIS and GBIF know a record by its id, so every later export must give the same ones.
  if (!settings.current.publication?.id)
    await settings.revise({ publication: { ...settings.current.publication, id: `baleen-${newId()}` } });
  const dataset = { ...publicationOf(parts), country: country.toUpperCase() };
  return writeArchive(dataset, events, methods, new Date().toISOString().slice(0, 'YYYY-MM-DD'.length));
}
