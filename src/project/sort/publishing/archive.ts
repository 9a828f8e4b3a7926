import { group, least, rollup, sort, sum } from 'd3-array';
import { uniq } from 'es-toolkit';
import type { Event, Measurement, Occurrence, Taxon } from '../../../formats/darwin-core.ts';
import { sixDigits } from '../../../formats/numbers.ts';
import { searchName, writeNameList } from '../../../formats/worms.ts';
import { countingInterval } from '../../../sorting/counts/intervals.ts';
import { regrouped, type Stratum, type Tally } from '../../../sorting/counts/tallies.ts';
import { splitLabel } from '../../../sorting/record/paths.ts';
import { SOFTWARE } from '../../core/methods.ts';
import { publish } from '../../core/publication.ts';
import { tallyKinds } from '../counts/kinds.ts';
import { takeCensus } from '../counts/weighing.ts';
import { detailsAt, lineOf, pathOf } from '../labels/describing.ts';
import type { Sort } from '../parts.ts';
import { methodsRecord, type MethodParts } from './methods.ts';

type Archiving = MethodParts & Sort<'taxonomy'>;

/** A label, and whether it goes into the archive. */
export interface ArchivedLabel {
  label: string;
  path: string[];
  objects: number;
  fate: 'published' | 'not living' | 'no id' | 'renamed';
  taxon?: Taxon;
}

/** Labels that share an AphiaID are one taxon. Its name is the one that came with the id, or else the highest label's. */
function archivedLabels(parts: Archiving, sizes: Map<string, number>): ArchivedLabel[] {
  const labels = Array.from(sizes, ([label, objects]) => ({
    label,
    objects,
    path: pathOf(parts, label),
    details: detailsAt(parts, lineOf(parts, label)),
  }));
  const byId = group(
    labels.filter(({ details }) => details.isLiving !== false && !details.formerName),
    ({ details }) => details.aphiaId,
  );
  return labels.map(({ details: { aphiaId, isLiving, formerName }, ...own }): ArchivedLabel => {
    if (isLiving === false) return { ...own, fate: 'not living' };
    if (!aphiaId) return { ...own, fate: 'no id' };
    if (formerName) return { ...own, fate: 'renamed' };
    const same = byId.get(aphiaId)!;
    const stated = (field: 'scientificName' | 'kingdom') => same.map(({ details }) => details[field]).find(Boolean);
    const highest = least(same, ({ path }) => path.length)!;
    const scientificName = stated('scientificName') ?? searchName(highest.path.at(-1));
    return { ...own, fate: 'published', taxon: { aphiaId, scientificName, kingdom: stated('kingdom') } };
  });
}

async function planArchive(parts: Archiving) {
  const census = await takeCensus(parts);
  const kinds = tallyKinds(parts.journal.state, census);
  const sizes = rollup(
    kinds.flatMap((own) => [...own]),
    (own) => sum(own, ([, { count }]) => count),
    ([{ label }]) => label,
  );
  const unlabelled = sizes.get('') ?? 0;
  sizes.delete('');
  return { strata: census.strata, kinds, unlabelled, labels: sort(archivedLabels(parts, sizes), ({ label }) => label) };
}

const isLocated = ({ latitude, longitude }: Stratum) => latitude !== undefined && longitude !== undefined;
const isPublishable = (stratum: Stratum) => !!stratum.date && isLocated(stratum);

export type ArchivePreview = Awaited<ReturnType<typeof previewArchive>>;

export async function previewArchive(parts: Archiving) {
  const { strata, kinds, labels, unlabelled } = await planArchive(parts);
  const samplesWhere = (test: (stratum: Stratum) => boolean) => uniq(strata.filter(test).map(({ sample }) => sample));
  const published = new Set(labels.flatMap(({ label, taxon }) => (taxon ? label : [])));
  const objects = sum(kinds, (own, place) =>
    isPublishable(strata[place]) ? sum(own, ([{ label }, { count }]) => (published.has(label) ? count : 0)) : 0,
  );
  return {
    labels,
    unlabelled,
    objects,
    events: strata.filter(isPublishable).length,
    undated: samplesWhere(({ date }) => !date),
    unlocated: samplesWhere((stratum) => !isLocated(stratum)),
    unmeasured: samplesWhere((stratum) => isPublishable(stratum) && !!stratum.lacking),
  };
}

/** For WoRMS's Match taxa service: the names of the labels that may be living, and of those above them. */
export async function exportNameList(parts: Archiving): Promise<Blob> {
  const { labels } = await planArchive(parts);
  const names = labels.flatMap(({ label, fate }) => (fate === 'not living' ? [] : splitLabel(label).map(searchName)));
  return writeNameList(sort(uniq(names.filter(Boolean))));
}

function measurementsOf(
  { count, concentration, squares, biovolume }: Tally,
  { volume, heaviest }: Stratum,
): Measurement[] {
  const [low, high] = countingInterval(concentration, squares, heaviest).map(sixDigits);
  const amounts: Measurement[] = [
    {
      kind: 'concentration',
      value: concentration,
      accuracy: `95% counting interval ${low} to ${high}`,
      method: 'Count / (volume sampled × share imaged)',
    },
    { kind: 'biovolume', value: biovolume, method: 'Sum of the objects’ volumes / (volume sampled × share imaged)' },
    { kind: 'volume', value: volume ?? NaN, method: 'As recorded for the sample' },
  ];
  const known = amounts.filter(({ value }) => Number.isFinite(value));
  return [
    { kind: 'count', value: count, method: 'Images with this identification' },
    ...known.map((amount) => ({ ...amount, value: Number(sixDigits(amount.value)) })),
  ];
}

function keyOf({ sample, isBin, minDepth, maxDepth }: Stratum): string {
  const name = encodeURIComponent(sample.toWellFormed()) || 'loose-images';
  if (!isBin) return name;
  return `${name}:${minDepth === undefined ? 'other-depths' : `${minDepth}-${maxDepth}m`}`;
}

export async function exportArchive(parts: Archiving): Promise<Blob> {
  const { strata, kinds, labels } = await planArchive(parts);
  const taxa = new Map(labels.flatMap(({ label, taxon }) => (taxon ? [[label, taxon]] : [])));
  const [validated, predicted] = [true, false].map((isValidated) =>
    regrouped(kinds, ({ label, status }) =>
      (status === 'validated') === isValidated ? taxa.get(label)?.aphiaId : undefined,
    ),
  );
  const byId = group(taxa, ([, { aphiaId }]) => aphiaId);

  function occurrencesAt(place: number, isValidated: boolean): Occurrence[] {
    return sort((isValidated ? validated : predicted)[place], ([aphiaId]) => Number(aphiaId)).map(
      ([aphiaId, tally]) => {
        const own = byId.get(aphiaId)!;
        return {
          key: `${aphiaId}:${isValidated ? 'validated' : 'predicted'}`,
          taxon: own[0][1],
          isValidated,
          terms: {
            verbatimIdentification: own.map(([label]) => label).join(' | '),
            identificationReferences: SOFTWARE,
          },
          measurements: measurementsOf(tally, strata[place]),
        };
      },
    );
  }

  const events = strata.flatMap((stratum, place): Event[] => {
    if (!isPublishable(stratum)) return [];
    const { sample, date, latitude, longitude, minDepth, maxDepth, volume } = stratum;
    const terms = {
      fieldNumber: sample,
      minimumDepthInMeters: minDepth,
      maximumDepthInMeters: maxDepth,
      sampleSizeValue: volume && sixDigits(volume),
      sampleSizeUnit: volume && 'cubic metre',
    };
    const occurrences = [true, false].flatMap((isValidated) => occurrencesAt(place, isValidated));
    return [{ key: keyOf(stratum), date: date!, latitude, longitude, terms, occurrences }];
  });
  if (!events.some(({ occurrences }) => occurrences.length > 0))
    throw new Error(
      'Nothing can be published yet. That needs a label with a WoRMS id, in a sample with a date and a position.',
    );
  return publish(parts, events, (await methodsRecord(parts)).paragraph);
}
