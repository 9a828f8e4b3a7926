import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { MatchState } from '../../src/matching/decisions.ts';
import { IdentityGraph } from '../../src/matching/identity-graph.ts';
import { enrol } from '../../src/matching/record/describing.ts';
import { Draft } from '../../src/matching/record/draft.ts';
import { History } from '../../src/project/core/history.ts';
import { upgradeMatchLog } from '../../src/storage/format-2/match-log.ts';
import { FIXTURES } from './fixtures.ts';

const recorded = JSON.parse(gunzipSync(readFileSync(`${FIXTURES}/catalogues-2.json.gz`)));
const byCrops = (individuals) => Object.fromEntries(individuals.map((one) => [one.crops.join(), one]));
const distinct = (text, separator) => [...new Set(text.split(separator))].filter(Boolean).sort();

test('after every decision, undo and redo of a format 2 log, the individuals are those that its release showed', () => {
  for (const steps of recorded) {
    const history = new History();
    upgradeMatchLog(steps.map(({ entry }) => entry)).forEach((entry, i) => {
      history.add(entry);
      const { individuals } = new IdentityGraph(steps[i].present, new MatchState(history.standing()));
      const found = individuals.map(({ id, aliases, crops, name, sex, notes }) => ({
        id,
        aliases: aliases.toSorted(),
        crops: crops.toSorted(),
        names: distinct(name, ' = '),
        sex,
        notes,
      }));
      expect(byCrops(found)).toEqual(byCrops(steps[i].individuals));
    });
  }
});

test('the verdicts that a split wrote are left out, and its effect stays', () => {
  const same = (a, b) => ({ kind: 'verdict', a, b, verdict: 'same' });
  const log = upgradeMatchLog([
    { id: '1', verb: 'confirm', changes: [same('a', 'b'), same('b', 'c')] },
    {
      id: '2',
      verb: 'split',
      changes: [
        { ...same('a', 'b'), verdict: 'different' },
        { ...same('b', 'c'), verdict: 'different' },
        same('a', 'c'),
      ],
    },
  ]);
  const state = new MatchState(log);
  expect([...state.verdicts.values()]).toMatchObject([same('a', 'b'), same('b', 'c')]);
  expect(new IdentityGraph('abc', state).individuals).toMatchObject([{ id: '1', crops: ['a', 'c'] }]);
});

test('a catalogue’s id that was lost with its crop is free for the curator to give again', () => {
  const log = upgradeMatchLog([
    { id: '1', verb: 'catalogue', changes: [{ kind: 'known', crop: 'a', id: 'MN0300' }] },
    { id: '2', verb: 'crop', changes: [{ kind: 'crops', photo: 'a', crops: [{ id: 'a~redrawn' }] }] },
  ]);
  const draft = new Draft({ state: new MatchState(log), everDecided: log, exists: () => true, newKey: () => 'i-new' });
  expect(draft.ids.given.size).toBe(0);
  expect(draft.individual(enrol(draft, 'MN0300'))).toMatchObject({ id: 'MN0300', known: ['MN0300'] });
});
