import { chunk } from 'es-toolkit';
import { writeEml, type Covered, type Dataset } from './eml.ts';
import { writeZip } from './zip-writer.ts';

/** By term. */
export type Terms = Record<string, string | number | undefined>;

export interface Taxon {
  aphiaId: string;
  scientificName: string;
  kingdom?: string;
}

export interface Event extends Covered {
  /** Unique in the data set, and the same in every export. */
  key: string;
  terms: Terms;
  occurrences: Occurrence[];
}

export interface Occurrence {
  /** Unique in its event. */
  key: string;
  taxon: Taxon;
  isValidated: boolean;
  terms: Terms;
  measurements: Measurement[];
}

export interface Measurement {
  kind: keyof typeof MEASUREMENTS;
  value: number;
  accuracy?: string;
  method: string;
}

const NERC = 'http://vocab.nerc.ac.uk/collection/';
/** Each one's name and unit, with their codes in the vocabularies P01 and P06. */
const MEASUREMENTS = {
  count: ['Count', 'OCOUNT01', 'Dimensionless', 'UUUU'],
  concentration: ['Abundance', 'SDBIOL01', 'Number per cubic metre', 'UPMM'],
  biovolume: ['Biovolume', 'CVOLUKNB', 'Cubic millimetres per cubic metre', 'CMCM'],
  volume: ['Volume sampled', 'VOLWBSMP', 'Cubic metres', 'MCUB'],
};

const DWC = 'http://rs.tdwg.org/dwc/terms/';
const OBIS = 'http://rs.iobis.org/obis/terms/';
const OBIS_TERMS = ['measurementTypeID', 'measurementValueID', 'measurementUnitID'];
const EVENTS_AT_ONCE = 100;

const eventId = ({ id }: Dataset, { key }: Event) => `${id}:${key}`;

function eventRow(dataset: Dataset, event: Event): Terms {
  return {
    eventID: eventId(dataset, event),
    eventDate: event.date,
    decimalLatitude: event.latitude,
    decimalLongitude: event.longitude,
    geodeticDatum: 'EPSG:4326',
    // ZZ stands for a country that is not known.
    countryCode: dataset.country || 'ZZ',
    institutionCode: dataset.institution,
    datasetName: dataset.title,
    ...event.terms,
  };
}

function occurrenceRow(eventID: string, { key, taxon, isValidated, terms }: Occurrence, by: string): Terms {
  return {
    eventID,
    occurrenceID: `${eventID}:${key}`,
    basisOfRecord: 'MachineObservation',
    occurrenceStatus: 'present',
    scientificName: taxon.scientificName,
    scientificNameID: `urn:lsid:marinespecies.org:taxname:${taxon.aphiaId}`,
    kingdom: taxon.kingdom || 'incertae sedis',
    identificationVerificationStatus: isValidated ? 'ValidatedByHuman' : 'PredictedByMachine',
    identifiedBy: isValidated && by ? by : undefined,
    ...terms,
  };
}

/** OBIS's checks for Python want every field filled, so those that do not apply say so. */
function measurementRows(eventID: string, occurrence: Occurrence, by: string, today: string): Terms[] {
  const occurrenceID = `${eventID}:${occurrence.key}`;
  return occurrence.measurements.map(({ kind, value, accuracy, method }) => {
    const [type, typeCode, unit, unitCode] = MEASUREMENTS[kind];
    return {
      eventID,
      occurrenceID,
      measurementID: `${occurrenceID}:${kind}`,
      measurementType: type,
      measurementTypeID: `${NERC}P01/current/${typeCode}/`,
      measurementValue: value,
      measurementValueID: 'not applicable',
      measurementAccuracy: accuracy ?? 'not estimated',
      measurementUnit: unit,
      measurementUnitID: `${NERC}P06/current/${unitCode}/`,
      measurementDeterminedDate: today,
      measurementDeterminedBy: by,
      measurementMethod: method,
      measurementRemarks: kind === 'volume' ? 'Of the whole event' : 'Of this occurrence alone',
    };
  });
}

/** Without quoting, which readers disagree on. So a cell can hold no tab or line break. */
const line = (cells: Terms[string][]) =>
  `${cells.map((cell) => String(cell ?? '').replace(/[\p{Cc}\u2028\u2029]+/gu, ' ')).join('\t')}\n`;

/** The rows all have the same terms. As in GBIF's own archives, a first column repeats the event's id. */
function table(name: string, rowType: string, events: Event[], rowsOf: (event: Event) => Terms[]) {
  const parts: Blob[] = [];
  let terms: string[] = [];
  for (const some of chunk(events, EVENTS_AT_ONCE)) {
    const rows = some.flatMap(rowsOf);
    if (rows.length > 0) terms = Object.keys(rows[0]);
    parts.push(new Blob([rows.map((row) => line([row.eventID, ...terms.map((term) => row[term])])).join('')]));
  }
  const tag = name === 'event.txt' ? 'core' : 'extension';
  const fields = terms.map(
    (term, index) => `<field index="${index + 1}" term="${OBIS_TERMS.includes(term) ? OBIS : DWC}${term}"/>`,
  );
  const layout = String.raw`encoding="UTF-8" fieldsTerminatedBy="\t" linesTerminatedBy="\n" fieldsEnclosedBy="" ignoreHeaderLines="1"`;
  const description = `  <${tag} ${layout} rowType="${rowType}">
    <files><location>${name}</location></files>
    <${tag === 'core' ? 'id' : 'coreid'} index="0"/>
    ${fields.join('\n    ')}
  </${tag}>`;
  return terms.length > 0 ? [{ name, input: new Blob([line(['id', ...terms]), ...parts]), description }] : [];
}

/** A Darwin Core Archive with events as its core. `methods` is a paragraph, and `today` a date. */
export function writeArchive(dataset: Dataset, events: Event[], methods: string, today: string): Promise<Blob> {
  const tables = [
    ...table('event.txt', `${DWC}Event`, events, (event) => [eventRow(dataset, event)]),
    ...table('occurrence.txt', `${DWC}Occurrence`, events, (event) =>
      event.occurrences.map((occurrence) => occurrenceRow(eventId(dataset, event), occurrence, dataset.identifiedBy)),
    ),
    ...table('extendedmeasurementorfact.txt', `${OBIS}ExtendedMeasurementOrFact`, events, (event) =>
      event.occurrences.flatMap((occurrence) =>
        measurementRows(eventId(dataset, event), occurrence, dataset.contact, today),
      ),
    ),
  ];
  const meta = `<?xml version="1.0" encoding="UTF-8"?>
<archive xmlns="http://rs.tdwg.org/dwc/text/" metadata="eml.xml">
${tables.map(({ description }) => description).join('\n')}
</archive>
`;
  const eml = writeEml(dataset, events, methods, today);
  return writeZip([
    { name: 'meta.xml', input: meta },
    { name: 'eml.xml', input: eml },
    ...tables.map(({ name, input }) => ({ name, input })),
  ]);
}
