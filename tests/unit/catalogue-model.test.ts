import fc from 'fast-check';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { backUp } from '../../src/project/library/backups.ts';
import { restore } from '../../src/project/library/restoring.ts';
import { deleteDatabases } from '../../src/storage/projects.ts';
import { boundProject } from './bound-project.ts';
import { drawingMachine, HERD, photos } from './toy-whales.ts';

// Seeded sequences of a curator's actions, compared with a plain record: a list of animals, each a list of photos.

const NAMES = HERD.slice(0, 7);
const PATHS = NAMES.map((name) => `${name}.gif`);
const WORDS = { same: 'match', different: 'nomatch', unsure: 'notcomp' };

const photo = fc.constantFrom(...PATHS);
const pair = fc.shuffledSubarray(PATHS, { minLength: 2, maxLength: 2 });
const action = (name, ...values) => fc.tuple(fc.constant(name), ...values);
const details = fc.constantFrom(
  { name: 'Notch' },
  { name: 'Comma', sex: 'female' },
  { sex: 'male', notes: 'Rake marks, "deep"' },
  { birthYear: '2009', status: 'dead' },
  { columns: { Biopsy: '=B12' } },
);
const ACTIONS = fc.oneof(
  { weight: 6, arbitrary: action('same', pair, fc.boolean()) },
  { weight: 2, arbitrary: action('deny', pair, fc.constantFrom('different', 'unsure')) },
  { weight: 2, arbitrary: action('describe', photo, details) },
  { weight: 2, arbitrary: action('split', photo, fc.nat(63)) },
  { weight: 2, arbitrary: action('undo') },
  action('confirmMany', fc.array(pair, { minLength: 2, maxLength: 4 })),
  action('declare', photo),
  action('assign', pair),
  action('mergeAndSplit', pair),
  action('renumber', photo, fc.constantFrom('MN0300', 'mn0300', 'MN0007', '1', '2')),
  action('recrop', photo, fc.nat(20)),
  action('redo'),
  action('importAgain'),
  fc.oneof(action('dropAgain'), action('reload'), action('restore')),
);

/** No search is run, so every photo counts as searched. */
async function opened(id) {
  const toy = await boundProject('match', drawingMachine, id);
  toy.project.rankings.searchedCrops = async () => new Set(toy.project.crops.byId().keys());
  return toy;
}

async function recordOf(toy) {
  const { individuals } = await toy.listCatalogue();
  return individuals.map(({ id, aliases, crops, name, sex, notes, birthYear, status, columns, disputed }) => ({
    id,
    aliases: aliases.toSorted(),
    photos: crops.map(({ path }) => path).sort(),
    details: { name, sex, notes, birthYear, status, columns },
    disputed,
  }));
}

const groupsOf = (record) => record.map(({ photos }) => photos).filter(({ length }) => length > 0);
const canonical = (groups) => groups.map((group) => group.toSorted().join()).sort();
const idsOf = (record) => record.flatMap(({ id, aliases }) => [id, ...aliases]);

/** Every value that the record holds, whichever animal has it. */
function valuesIn(record) {
  const values = record.flatMap(({ details: { name, notes, columns, ...single }, disputed }) => [
    ...name.split(' = '),
    ...notes.split('\n'),
    ...Object.values(columns),
    ...Object.values(single),
    ...Object.values(disputed).flat(),
  ]);
  return new Set(values.filter(Boolean));
}

class Curator {
  /** What should hold now, and after each step that can be undone or redone. */
  record = [];
  verdicts = [];
  past = [];
  future = [];
  /** By id, the photos that it was last seen with. */
  meanings = new Map();

  constructor(toy) {
    this.toy = toy;
  }

  animalOf(path) {
    return this.record.find(({ photos }) => photos.includes(path));
  }

  async cropOf(path) {
    const { individuals, unmatched } = await this.toy.listCatalogue();
    return [...unmatched, ...individuals.flatMap(({ crops }) => crops)].find((crop) => crop.path === path);
  }

  async cropIds(paths) {
    return Promise.all(paths.map(async (path) => (await this.cropOf(path)).id));
  }

  joined(paths, groups = groupsOf(this.record)) {
    const touched = groups.filter((group) => group.some((path) => paths.includes(path)));
    return [...groups.filter((group) => !touched.includes(group)), [...new Set([...paths, ...touched.flat()])]];
  }

  /** Runs one command, and checks what must hold after any. */
  async decide(work, { groups, verdicts = [], keepsDetails = true } = {}) {
    const before = this.record;
    const { time } = this.toy.project.journal;
    await work();
    const after = await recordOf(this.toy);
    if (this.toy.project.journal.time === time) return expect(after).toEqual(before);
    this.past.push({ record: before, verdicts: this.verdicts });
    this.future = [];
    this.record = after;
    this.verdicts = [...this.verdicts, ...verdicts];
    if (groups) expect(canonical(groupsOf(after))).toEqual(canonical(groups));
    if (keepsDetails) expect([...valuesIn(after)]).toEqual(expect.arrayContaining([...valuesIn(before)]));
    for (const { id, aliases, photos } of after) {
      for (const own of [id, ...aliases]) {
        const meant = this.meanings.get(own.toLowerCase());
        if (meant?.length && photos.length)
          expect(
            meant.some((path) => photos.includes(path)),
            own,
          ).toBe(true);
      }
    }
    // An id leaves the catalogue only with an animal of which nothing but a verdict was known.
    for (const animal of before.filter(({ id }) => !idsOf(after).join().toLowerCase().includes(id.toLowerCase())))
      expect([...animal.aliases, ...valuesIn([animal]), ...animal.photos.slice(2)]).toEqual([]);
  }

  async same([first, second], consents) {
    const [a, b] = await this.cropIds([first, second]);
    const animals = [first, second].map((path) => this.animalOf(path));
    const isHeldBack = animals.every(Boolean) && animals[0] !== animals[1] && !consents;
    const judge = () => this.toy.judge([{ a, b, verdict: 'same', merge: consents ? {} : undefined }]);
    if (isHeldBack) return this.decide(async () => expect(await judge()).toEqual({ heldBack: 1 }), { groups: [] });
    await this.decide(judge, { groups: this.joined([first, second]), verdicts: [`${first} ${second} match`] });
  }

  async confirmMany(pairs) {
    const before = this.record;
    const judged = [];
    for (const [a, b] of await Promise.all(pairs.map((paths) => this.cropIds(paths))))
      judged.push({ a, b, verdict: 'same' });
    await this.decide(() => this.toy.judge(judged));
    const granted = pairs.filter(([a, b]) => this.animalOf(a) === this.animalOf(b));
    this.verdicts = [...this.verdicts, ...granted.map((paths) => `${paths.join(' ')} match`)];
    const groups = granted.reduce((groups, paths) => this.joined(paths, groups), groupsOf(before));
    expect(canonical(groupsOf(this.record))).toEqual(canonical(groups));
    for (const { id } of before) expect(this.record.map(({ id }) => id)).toContain(id);
  }

  async deny(paths, verdict) {
    const [a, b] = await this.cropIds(paths);
    const animal = this.animalOf(paths[0]);
    const others = groupsOf(this.record.filter((other) => other !== animal || !animal.photos.includes(paths[1])));
    const verdicts = [`${paths.join(' ')} ${WORDS[verdict]}`];
    await this.decide(() => this.toy.judge([{ a, b, verdict }]), { verdicts });
    expect(canonical(groupsOf(this.record))).toEqual(expect.arrayContaining(canonical(others)));
    const isStillOne = this.animalOf(paths[0])?.photos.includes(paths[1]);
    if (isStillOne && verdict === 'different') expect((await this.toy.overview()).contradictions).toBeGreaterThan(0);
  }

  async describe(path, details) {
    if (!this.animalOf(path)) return;
    const [crop] = await this.cropIds([path]);
    const groups = groupsOf(this.record);
    await this.decide(() => this.toy.describeIndividual(crop, details), { groups, keepsDetails: false });
    expect(this.animalOf(path).details).toMatchObject(details);
  }

  async split(path, choice) {
    const animal = this.animalOf(path);
    const staying = animal?.photos.filter((other, i) => other !== path && (choice >> i) & 1) ?? [];
    if (staying.length === 0) return;
    const leaving = animal.photos.filter((other) => !staying.includes(other));
    const crops = await this.cropIds(leaving);
    await this.decide(() => this.toy.splitIndividual(crops));
    expect(this.animalOf(staying[0]).photos).toEqual(staying);
    expect(this.animalOf(path)?.photos ?? [path]).toEqual(leaving);
    if (animal.aliases.length === 0) expect(this.animalOf(staying[0])).toEqual({ ...animal, photos: staying });
  }

  async declare(path) {
    if (this.animalOf(path)) return;
    const [crop] = await this.cropIds([path]);
    await this.decide(() => this.toy.declareNew(crop, true), { groups: this.joined([path]) });
  }

  async assign([path, target]) {
    const animal = this.animalOf(target);
    if (!animal) return;
    const [crop, which] = await this.cropIds([path, target]);
    const assign = () => this.toy.assignToIndividual([crop], which);
    if (this.animalOf(path)?.photos.length === 1) return expect(assign()).rejects.toThrow(/Merge it/);
    await this.decide(assign);
    expect(this.animalOf(target)).toEqual({ ...animal, photos: [...new Set([...animal.photos, path])].sort() });
  }

  async mergeAndSplit(paths) {
    const [kept, other] = paths.map((path) => this.animalOf(path));
    if (!kept || !other || kept === other) return;
    const before = this.record;
    const [a, b] = await this.cropIds(paths);
    await this.decide(() => this.toy.mergeIndividuals(a, b), { groups: this.joined(paths) });
    expect(this.animalOf(paths[1])).toMatchObject({ id: kept.id, aliases: expect.arrayContaining([other.id]) });
    await this.check();
    const crops = await this.cropIds(other.photos);
    await this.decide(() => this.toy.splitIndividual(crops));
    expect(this.record).toEqual(before);
  }

  async renumber(path, id) {
    const animal = this.animalOf(path);
    if (!animal) return;
    const [crop] = await this.cropIds([path]);
    let refusal;
    const groups = groupsOf(this.record);
    // An id that the curator typed and then undid is theirs to type again.
    if (id.length > 1 && !idsOf(this.record).join().toLowerCase().includes(id.toLowerCase()))
      this.meanings.delete(id.toLowerCase());
    await this.decide(() => this.toy.setIndividualId(crop, id).catch((error) => (refusal = error)), { groups });
    if (refusal) expect(refusal.message).toMatch(/another|former id/);
    else expect(this.animalOf(path)).toMatchObject({ id, details: animal.details });
  }

  /** Removes the box and draws another in much the same place. */
  async recrop(path, shift) {
    const { image } = await this.cropOf(path);
    const before = this.record;
    await this.decide(() => this.toy.setCrops(image, [{ box: { x0: shift, y0: 5, x1: 370, y1: 190, rotate: 0 } }]));
    expect(this.record).toEqual(before);
  }

  async reverse(verb, from, to) {
    if (from.length === 0) return;
    await this.toy.reverse(verb);
    to.push({ record: this.record, verdicts: this.verdicts });
    Object.assign(this, from.pop());
  }
  undo = () => this.reverse('undo', this.past, this.future);
  redo = () => this.reverse('redo', this.future, this.past);

  dropAgain = () => this.toy.drop(photos(...NAMES.toReversed()));

  async exported() {
    return { path: 'catalogue.csv', blob: await this.toy.exportCatalogue(true) };
  }

  /** The project's own export changes nothing in it. */
  async importAgain() {
    const { time } = this.toy.project.journal;
    expect(await this.toy.importCatalogue(await this.exported())).toEqual({ photos: PATHS.length, problems: [] });
    expect(this.toy.project.journal.time).toBe(time);
  }

  /** It gives a fresh project the same record. */
  async checkRoundTrip() {
    const fresh = new Curator(await (await opened()).drop(photos(...NAMES)));
    const table = await this.exported();
    await fresh.toy.importCatalogue(table);
    // A mother's key is another in each project, so disputes over her are compared in the tables below.
    const comparable = (record) =>
      record
        .map((animal) => ({ ...animal, disputed: { ...animal.disputed, mother: animal.disputed.mother?.length } }))
        .sort((a, b) => a.id.localeCompare(b.id));
    expect(comparable(await recordOf(fresh.toy))).toEqual(comparable(this.record));
    expect(await (await fresh.exported()).blob.text()).toBe(await table.blob.text());
    await fresh.close();
  }

  async reload() {
    this.toy.project.close();
    this.toy = await opened(this.toy.id);
  }

  async restore() {
    const restored = await restore(await backUp(this.toy.id, 'whole'));
    await this.close();
    this.toy = await opened(restored);
  }

  close() {
    this.toy.project.close();
    return deleteDatabases(this.toy.id, ['decisions', 'images']);
  }

  async check() {
    expect(await recordOf(this.toy)).toEqual(this.record);
    const ids = idsOf(this.record).map((id) => id.toLowerCase());
    expect(ids).toEqual([...new Set(ids)]);
    for (const { id, aliases, photos } of this.record)
      for (const own of [id, ...aliases]) this.meanings.set(own.toLowerCase(), photos);
  }

  async checkExports() {
    const log = Papa.parse(await (await this.toy.exportVerdicts()).text(), { header: true, skipEmptyLines: true }).data;
    const logged = log.map(({ image_a, image_b, decision }) => `${image_a} ${image_b} ${decision}`);
    expect(logged.sort()).toEqual(this.verdicts.toSorted());
  }
}

test('a catalogue stays true through any sequence of edits', { timeout: 600_000 }, async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(ACTIONS, { minLength: 10, maxLength: 24 }), async (actions) => {
      const curator = new Curator(await (await opened()).drop(photos(...NAMES)));
      try {
        for (const [name, ...values] of actions) {
          await curator[name](...values);
          await curator.check();
        }
        await curator.checkExports();
        await curator.checkRoundTrip();
      } finally {
        await curator.close();
      }
    }),
    { seed: 17, numRuns: 500 },
  );
});
