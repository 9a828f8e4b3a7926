import { groups } from 'd3-array';
import type { ImportedFile } from '../../../storage/image-store.ts';
import { IFCB_OBJECT, SAMPLE_FAULT } from '../../import/instruments.ts';
import type { Sort } from '../parts.ts';
import type { Members } from '../samples/members.ts';

const NAMED_SAMPLES = 3;

/** The samples in which different images came with one id, as when an export is made again with a scale bar. */
function samplesWithSharedIds(files: ImportedFile[], sampleOf: (file: ImportedFile) => string): string[] {
  const shared = files.filter(({ id, qualifiedId }) => id && qualifiedId);
  const bySample = groups(shared, sampleOf, ({ id }) => id);
  return bySample.filter(([, byId]) => byId.some(([, same]) => same.length > 1)).map(([sample]) => sample);
}

/** With no cruise or date to tell them apart, these may be the parts of one sample or two samples of one name. */
function notesOnMergedSamples({ files, samples }: Members): string[] {
  const sources = new Map<string, Set<string>>();
  files.forEach(({ source }, i) => sources.set(samples[i], (sources.get(samples[i]) ?? new Set<string>()).add(source)));
  const merged = [...sources].filter(([, own]) => own.size > 1);
  const reason = (own: Set<string>) =>
    `The objects of ${[...own].sort().join(' and ')} are added up. If they are different samples, choose another column for the sample.`;
  return sharedNotes(new Map(merged.map(([sample, own]) => [sample, reason(own)])), 'several sources');
}

export function notesOnPredictions(length: number): string[] {
  if (length === 0) return [];
  const objects = length > 1 ? `${length.toLocaleString('en')} objects` : '1 object';
  return [`The counts include ${objects} whose label a classifier predicted, and nobody has checked.`];
}

/** An instrument's object is its bin or run, and a number. */
const runOf = (id: string) => id.replace(/_\d+$/, '');

/** The IFCB bins and FlowCam runs that list objects which the project has no image of. */
async function runsWithLosses({ imports }: Sort<'imports'>): Promise<Set<string>> {
  const attachments = await imports.attachments();
  const lists = attachments.filter(({ files }) => /\.(adc|lst)$/.test(files[0].path));
  return new Set(lists.flatMap(({ missing = [] }) => missing.map(([id]) => runOf(id))));
}

/** `notes` tell what a sample's figures leave out or why they are in doubt. `incomplete` samples lost some objects. */
export async function importFaults(parts: Sort<'imports' | 'metadata'>, members: Members, sampleColumn: string) {
  const { files, ids, samples, halves, sampleOf } = members;
  const faults = await parts.metadata.column(SAMPLE_FAULT);
  const lossy = await runsWithLosses(parts);
  const sampleCells = sampleColumn ? await parts.metadata.column(sampleColumn) : undefined;
  const notes = new Set<string>();
  const incomplete = new Map<string, string>();
  ids.forEach((id, i) => {
    const fault = faults.get(id) || (lossy.has(runOf(id)) && 'Some of its images could not be read');
    if (fault) incomplete.set(samples[i], `${fault}.`);
    // A bin that was checked has a cell there, if only a blank one.
    if (!faults.has(id) && IFCB_OBJECT.test(id) && files[i].path.endsWith(`${id}.png`) && sampleCells?.has(id)) {
      notes.add(`${samples[i]} may have a wrong count or volume. Drop its IFCB bin again to check them.`);
    }
  });
  for (const sample of samplesWithSharedIds(files, sampleOf))
    notes.add(`${sample} has different images with the same id. Each is counted as an object.`);
  for (const note of notesOnMergedSamples(members)) notes.add(note);
  for (const half of halves) notes.add(`${sampleOf(half)} has second halves of objects, which are not counted.`);
  return { notes: [...notes].sort(), incomplete };
}

/** One note for all samples with the same reason, such as “A, B have no concentration. The volume is missing.” */
export function sharedNotes(reasons: Map<string, string>, what: string): string[] {
  return groups(reasons.keys(), (sample) => reasons.get(sample)).map(([reason, samples]) => {
    const named = samples.sort().slice(0, NAMED_SAMPLES).join(', ');
    const others = samples.length > NAMED_SAMPLES ? ` and ${samples.length - NAMED_SAMPLES} more` : '';
    return `${named}${others} ${samples.length > 1 ? 'have' : 'has'} ${what}. ${reason}`;
  });
}
