import { median, mode, pairs, sum } from 'd3-array';
import type { Adc } from './ifcb.ts';

// The volume analysed is the time spent looking, times the syringe's flow. The rules are those of pyifcb and iRfcb.
const ML_A_SECOND = 0.25 / 60;
const SECONDS_A_DAY = 86_400;

const TRIGGER = 0;
const OLD = { triggerOpen: 7, frameGrab: 8 };
const NEW = { adcTime: 1, runTime: 22, inhibitTime: 23 };

/** Seconds that a run lasted, and for which the trigger was inhibited. NaN where unknown. */
interface Times {
  run: number;
  inhibit: number;
}

/** The least seconds that an old instrument is blind after a trigger. IFCB5 got faster on 1 June 2015, day 152. */
function leastProcessing(stem: string): number {
  const [instrument, year, day] = stem.match(/\d+/g)!.map(Number);
  return instrument === 5 && 1000 * year + day >= 2015_152 ? 0.05 : 0.073;
}

function oldTimes({ stem, rows }: Adc): Times {
  const triggers = rows.filter((row, i) => i === 0 || row[TRIGGER] !== rows[i - 1][TRIGGER]);
  // The clock turns negative at midnight.
  const clock = (seconds = NaN) => (seconds < 0 ? seconds + SECONDS_A_DAY : seconds);
  const least = leastProcessing(stem);
  const processing = pairs(triggers, (before, row) =>
    Math.max(least, clock(row[OLD.triggerOpen]) - clock(before[OLD.frameGrab])),
  );
  const inhibit = processing.some(Number.isNaN) ? NaN : least + sum(processing);
  return { run: clock(triggers.at(-1)?.[OLD.frameGrab]), inhibit };
}

/** The inhibit time of the last row, and its usual step. A row whose time jumps counts as one usual step. */
function inhibitOf(rows: number[][]): { total: number; step: number } {
  const times = rows.map((row) => row[NEW.inhibitTime]);
  const isSound = (time: number, i: number) =>
    i === 0 || (time > 0 && time - times[i - 1] > -0.1 && time - times[i - 1] < 5);
  const sound = times.filter(isSound);
  // Where jumps are the rule, there is no usual step to repair them with.
  if (sound.length <= Math.max(1, times.length / 2)) return { total: times.at(-1), step: 0 };
  const step = mode(pairs(sound, (before, time) => Number((time - before).toFixed(4))));
  return { total: sound.at(-1) + (times.length - sound.length) * step, step };
}

function adcTimes({ rows }: Adc): Times {
  // The first new-style instruments did not record these times.
  if (rows.length < 2 || !rows.some((row) => row[NEW.inhibitTime] > 0)) return { run: NaN, inhibit: NaN };
  const { total, step } = inhibitOf(rows);
  const last = rows.findLast((row) => row[NEW.adcTime] > rows[0][NEW.adcTime]);
  if (!last) return { run: rows.at(-1)[NEW.runTime], inhibit: total };

  // The run time is now and then corrupt, so the ADC's own clock checks it.
  const lead = (row: number[]) => row[NEW.runTime] - row[NEW.adcTime];
  const byClock = last[NEW.adcTime] + median(rows.slice(0, 50), lead)!;
  const run = Math.abs(last[NEW.runTime] - byClock) <= 0.2 ? last[NEW.runTime] : byClock;
  // Some runs start with the times that the one before left. The first row is not always sound, so the second tells.
  const second = rows[1];
  if (lead(second) <= 10) return { run, inhibit: total };
  return { run: run - lead(second), inhibit: total - second[NEW.inhibitTime] - 2 * step };
}

/** The header's time stands unless it is over 2% from the ADC's. */
function reconcile(header: number, adc: number): number {
  return adc > 0 && !(Math.abs(header / adc - 1) <= 0.02) ? adc : header;
}

function newTimes(adc: Adc, header: string): Times {
  const stated = (key: string) => Number(header.match(new RegExp(`^${key}:[ \\t]*(\\S+)`, 'im'))?.[1]);
  const { run, inhibit } = adcTimes(adc);
  return { run: reconcile(stated('runTime'), run), inhibit: reconcile(stated('inhibitTime'), inhibit) };
}

/** In millilitres, or nothing if the bin's times give none. */
export function volumeAnalysed(adc: Adc, header: string): number | undefined {
  const { run, inhibit } = adc.style === 'old' ? oldTimes(adc) : newTimes(adc, header);
  return run > inhibit ? (run - inhibit) * ML_A_SECOND : undefined;
}
