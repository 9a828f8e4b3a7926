import type { Preset } from '../../../matching/presets.ts';
import type { Match } from '../parts.ts';
import { listUnidentified } from './animals.ts';
import { cropUnder, identifyCrop, identifyPhoto, startIdentifying, stopIdentifying } from './identifying.ts';

/** Says what the photos show, without matching them all. */
async function setPreset({ settings, jobs }: Match<'settings' | 'jobs'>, preset: Preset): Promise<void> {
  await jobs.stop('match', 'improve');
  await settings.change({ matching: false, isImproving: false, options: { ...settings.current.options, preset } });
}

export const identifyCommands = {
  startIdentifying,
  stopIdentifying,
  identifyCrop,
  identifyPhoto,
  listUnidentified,
  cropUnder,
  setPreset,
};
