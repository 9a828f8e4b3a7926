import { group } from 'd3-array';
import { embeddedJpeg, writeHtmlCatalogue, type PrintedIndividual } from '../../../formats/html-catalogue.ts';
import { encountersOf, hasPosition } from '../../../matching/encounters.ts';
import type { Match } from '../parts.ts';
import type { CardParts, IndividualCard } from './cards.ts';
import { listIndividuals } from './catalogue.ts';
import { encounterCard, type EncounterCard } from './individual-page.ts';

export interface PrintChoices {
  /** The individuals, in order. By default all of them, by id. */
  keys?: string[];
  gps?: boolean;
  /** Notes and the curator's own columns, which may hold anything, a position included. */
  notes?: boolean;
}

/** About 240 dots an inch across a printed column. */
const PHOTO_SIDE = 840;
const PHOTO_QUALITY = 0.8;
const VIEW_NAMES = { fluke: 'Fluke', left: 'Left side', right: 'Right side', other: '' };

function encounterLine(encounter: EncounterCard, { gps, notes }: PrintChoices): string {
  const { date, place, latitude, longitude, columns } = encounter;
  const position = gps && hasPosition(encounter) && `${latitude!.toFixed(4)}, ${longitude!.toFixed(4)}`;
  const cells = notes ? Object.entries(columns).map(([heading, cell]) => `${heading}: ${cell}`) : [];
  return [date, place, position, ...cells].filter(Boolean).join(' · ');
}

function detailsOf(
  individual: IndividualCard,
  family: { mother?: IndividualCard; calves?: IndividualCard[] },
  choices: PrintChoices,
): PrintedIndividual['details'] {
  const { aliases, sex, birthYear, status, notes, columns } = individual;
  const details: PrintedIndividual['details'] = [
    ['Also known as', aliases.join(', ')],
    ['Sex', sex],
    ['Born', birthYear],
    ['Status', status],
    ['Mother', family.mother?.id ?? ''],
    ['Calves', (family.calves ?? []).map(({ id }) => id).join(', ')],
  ];
  return choices.notes ? [...details, ...Object.entries(columns), ['Notes', notes]] : details;
}

/** The catalogue as one HTML file. Its photos are drawn afresh, which leaves the camera's records behind. */
export async function exportHtmlCatalogue(
  parts: CardParts & Match<'jobs' | 'machine' | 'pixels'>,
  choices: PrintChoices = {},
): Promise<Blob> {
  const { crops, jobs, machine, pixels, settings } = parts;
  const all = await listIndividuals(parts);
  const byKey = new Map(all.map((individual) => [individual.key, individual]));
  const byMother = group(all, ({ mother }) => mother);
  const chosen = choices.keys?.flatMap((key) => byKey.get(key) ?? []) ?? all;
  if (chosen.length === 0) throw new Error('There is no individual to put in the catalogue.');

  const sources = new Map<string, Blob>();
  const pictured = chosen.flatMap(({ portraits }) => portraits.map(({ id }) => crops.get(id)));
  await jobs.run('export', (job) =>
    job.each(pictured, machine.threads, async (crop) => {
      const jpeg = await machine.cutOut(await pixels.sourceOf(crop), crop.box, PHOTO_SIDE, PHOTO_QUALITY);
      sources.set(crop.id, await embeddedJpeg(jpeg));
    }),
  );

  const printed = chosen.map((individual): PrintedIndividual => {
    const { key, id, name, mother, portraits } = individual;
    const lines = encountersOf(individual.crops).map((photos) => encounterLine(encounterCard(photos), choices));
    return {
      id,
      name,
      photos: portraits.map(({ id, view, credit }) => ({
        source: sources.get(id)!,
        view: view && VIEW_NAMES[view],
        credit,
      })),
      details: detailsOf(individual, { mother: byKey.get(mother), calves: byMother.get(key) }, choices),
      encounters: lines.filter(Boolean),
    };
  });
  const share = chosen.length < all.length ? `${chosen.length.toLocaleString('en')} of ` : '';
  const individuals = `${share}${all.length.toLocaleString('en')} individual${all.length === 1 ? '' : 's'}`;
  // The Swedish locale writes year-month-day.
  return writeHtmlCatalogue(settings.current.name, `${individuals} · ${new Date().toLocaleDateString('sv')}`, printed);
}
