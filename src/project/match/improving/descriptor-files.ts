import { readDescriptor, writeDescriptor } from '../../../formats/descriptor.ts';
import { PATCH_LENGTH } from '../../../matching/learning/patches.ts';
import { descriptors } from '../../../math/neighbours.ts';
import { hashOfNetwork } from '../../../training/hash.ts';
import type { Match } from '../parts.ts';
import { descriptorNetwork } from '../search/extracting.ts';
import { startImproving, type ImprovingParts } from './improving.ts';

export async function exportDescriptor(parts: Match<'settings' | 'stores'>): Promise<Blob> {
  const { descriptor } = parts.settings.current;
  if (!descriptor) throw new Error('This project has not learned a descriptor.');
  return writeDescriptor({ descriptor, network: await descriptorNetwork(parts, descriptor) });
}

async function checkRuns({ machine }: Match<'machine'>, network: Blob): Promise<void> {
  const describer = await machine.openDescriber(network);
  await describer.describe(descriptors(2, PATCH_LENGTH)).finally(() => describer.stop());
}

/** Takes another project's descriptor. It is tested and used after the next matching, or now if that has been done. */
export async function importDescriptor(parts: ImprovingParts, file: Blob): Promise<void> {
  const { settings, stores, jobs, rankings } = parts;
  const { descriptor, network } = await readDescriptor(file);
  if (descriptor.hash !== (await hashOfNetwork(network))) throw new Error('The network in that descriptor is damaged.');
  if (descriptor.hash === settings.current.descriptor?.hash) throw new Error('That descriptor is in use already.');
  await checkRuns(parts, network);

  await jobs.stop('improve');
  const { options, matching } = settings.current;
  const isMatched = !matching && (await rankings.hasSearched(options));
  await stores.descriptors.put(descriptor.hash, network);
  await settings.revise({ offeredDescriptor: descriptor, isImproving: isMatched });
  startImproving(parts);
}

/** A backup of decisions alone has no networks, so the project that it makes learns again. */
export async function unlistLostDescriptors({ settings, stores }: Match<'settings' | 'stores'>): Promise<void> {
  const { descriptor, offeredDescriptor } = settings.current;
  const listed = descriptor ?? offeredDescriptor;
  if (!listed || (await stores.descriptors.keys()).includes(listed.hash)) return;
  await settings.change({ descriptor: undefined, offeredDescriptor: undefined, learning: undefined });
}
