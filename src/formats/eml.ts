import { extent, max, min } from 'd3-array';
import { escape } from 'es-toolkit';

export const LICENCES = {
  'CC BY 4.0': 'http://creativecommons.org/licenses/by/4.0/legalcode',
  'CC0 1.0': 'http://creativecommons.org/publicdomain/zero/1.0/legalcode',
  'CC BY-NC 4.0': 'http://creativecommons.org/licenses/by-nc/4.0/legalcode',
};

/** What a published data set says of itself. */
export interface Dataset {
  /** Starts the id of every record, and never changes. */
  id: string;
  title: string;
  abstract: string;
  contact: string;
  email: string;
  institution: string;
  /** Who validated the labels. */
  identifiedBy: string;
  licence: keyof typeof LICENCES;
  /** ISO 3166's two letters. */
  country: string;
}

export interface Covered {
  /** As ISO 8601 has it, perhaps two with a slash between. */
  date: string;
  latitude?: number;
  longitude?: number;
}

/** XML allows no control character but tabs and line ends. */
const text = (value: string | number) => escape(String(value).replace(/[^\P{Cc}\t\n]|[\uFFFE\uFFFF]/gu, ''));
const element = (name: string, ...content: string[]) =>
  content.some(Boolean) ? `<${name}>${content.join('')}</${name}>` : '';

function party(role: string, { contact, institution, email }: Dataset): string {
  return element(
    role,
    element('individualName', element('surName', text(contact))),
    element('organizationName', text(institution)),
    element('electronicMailAddress', text(email)),
  );
}

function geographicCoverage(events: Covered[]): string {
  const [south, north] = extent(events, ({ latitude }) => latitude);
  const [west, east] = extent(events, ({ longitude }) => longitude);
  if (south === undefined) return '';
  const sides = Object.entries({ west: west!, east: east!, north, south });
  const bounds = sides.map(([side, degrees]) => element(`${side}BoundingCoordinate`, text(degrees)));
  const description = element('geographicDescription', 'The box around all events.');
  return element('geographicCoverage', description, element('boundingCoordinates', ...bounds));
}

function temporalCoverage(events: Covered[]): string {
  // EML takes a day or a year, but not a month.
  const dates = events.flatMap(({ date }) => date.split('/')).map((date) => date.replace(/^(\d{4})-\d\d$/, '$1'));
  const end = (name: string, date?: string) => element(name, element('calendarDate', date ?? ''));
  return element('temporalCoverage', element('rangeOfDates', end('beginDate', min(dates)), end('endDate', max(dates))));
}

/** In GBIF's profile of the Ecological Metadata Language. */
export function writeEml(dataset: Dataset, events: Covered[], methods: string, today: string): string {
  const { id, title, abstract, licence } = dataset;
  const licenceLink = `<ulink url="${LICENCES[licence]}">${element('citetitle', licence)}</ulink>`;
  const parts = [
    element('title', text(title)),
    party('creator', dataset),
    party('metadataProvider', dataset),
    element('pubDate', today),
    element('language', 'eng'),
    element('abstract', element('para', text(abstract || title))),
    element('intellectualRights', element('para', `Licensed under ${licenceLink}.`)),
    element('coverage', geographicCoverage(events), temporalCoverage(events)),
    party('contact', dataset),
    element('methods', element('methodStep', element('description', element('para', text(methods))))),
  ];
  return `<?xml version="1.0" encoding="UTF-8"?>
<eml:eml xmlns:eml="eml://ecoinformatics.org/eml-2.1.1" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="eml://ecoinformatics.org/eml-2.1.1 http://rs.gbif.org/schema/eml-gbif-profile/1.1/eml.xsd"
  packageId="${text(id)}" system="http://gbif.org" scope="system" xml:lang="eng">
<dataset>
${parts.join('\n')}
</dataset>
</eml:eml>
`;
}
