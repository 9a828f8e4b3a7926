import { range } from 'd3-array';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { backUp } from '../../src/project/library/backups.ts';
import { deleteProject } from '../../src/project/library/project-list.ts';
import { restore } from '../../src/project/library/restoring.ts';
import { toyFiles, toyProject } from './toy-project.ts';

// Random sequences of commands run on a project and on a plain reference: for each path, its label and status. After
// every command the two must agree, so no label changes unless a decision names it. The reference also keeps
// the labels that each path was removed from, which no naming or merging may give back.

const IMAGES = toyFiles([4, 4]);
const PATHS = Object.keys(IMAGES);
const LABELS = ['egg', 'worm', 'Copepoda', 'Copepoda/Calanus', 'Copepoda/Oithona'];
const FROM_TABLE = { [PATHS[0]]: 'egg', [PATHS[1]]: 'egg', [PATHS[4]]: 'Copepoda/Calanus' };
const TABLE = ['path,label', ...Object.entries(FROM_TABLE).map((row) => row.join())].join('\n');
const FOLDER = { ...IMAGES, 'labels.csv': TABLE };

/** A project, the reference, and the references that undo and redo lead to. */
class Trial {
  past = [];
  future = [];
  record = Object.fromEntries(Object.entries(FROM_TABLE).map(([path, label]) => [path, { label, isValidated: false }]));
  /** A path and a label that it was removed from, with a space between. `?` is a label that no longer bars it. */
  removals = [];
  ids = [];
  /** For each path, the label and score that a classifier gave it. */
  predicted = {};

  async open(id?) {
    this.toy?.project.close();
    this.toy = await toyProject(id);
    this.ids.push(this.toy.id);
    await this.toy.configure({ clickLearning: false });
    // Only the record is tested here, so one step of training will do.
    const trainer = this.toy.machine.openTrainer();
    const briefly = (name) => (training, report) =>
      trainer[name]({ ...training, regime: { ...training.regime, steps: 1 } }, report);
    this.toy.machine.openTrainer = () => ({
      trainOnAll: briefly('trainOnAll'),
      trainFolds: briefly('trainFolds'),
      stop() {},
    });
  }

  get reference() {
    return { record: this.record, removals: this.removals, predicted: this.predicted };
  }

  /** Notes a decision. `changes` has the new entry of each path that it names, or nothing for one that it unsorts. */
  decided(changes) {
    this.past.push(this.reference);
    this.future = [];
    this.record = Object.fromEntries(Object.entries({ ...this.record, ...changes }).filter(([, entry]) => entry));
    this.predicted = Object.fromEntries(Object.entries(this.predicted).filter(([path]) => !(path in changes)));
  }

  /** The same for a decision that takes single images out of their labels. */
  moved(changes, isRemoval = true) {
    const left = Object.keys(changes).flatMap((path) =>
      this.record[path] ? `${path} ${this.record[path].label}` : [],
    );
    const joined = Object.entries(changes).map(([path, entry]) => `${path} ${entry?.label}`);
    this.decided(changes);
    this.removals = [...this.removals, ...(isRemoval ? left : [])].map((removal) =>
      joined.includes(removal) ? `${removal.split(' ')[0]} ?` : removal,
    );
  }

  /** Runs a command that gives whole clusters a label. It must leave out the images that were removed from that label. */
  async relabel(paths, label, command) {
    const before = this.record;
    const changing = paths.filter((path) => before[path].label !== label);
    const isCoarser = (path) => before[path].label.startsWith(`${label}/`);
    const barred = changing.filter((path) => label && this.removals.includes(`${path} ${label}`) && !isCoarser(path));
    // A cluster takes its rejections along to a new label, so other images that were once removed may stay out too.
    const mayStayOut = changing.filter((path) => this.removals.some((removal) => removal.startsWith(`${path} `)));
    const { time } = await this.toy.overview();
    await command().catch((error) => expect(error.message).toContain('You removed these images'));
    const after = await this.toy.overview();
    if (after.time === time) return expect(mayStayOut).toEqual(changing);

    const now = await recordOf(this.toy);
    const leftOut = paths.filter((path) => barred.includes(path) || (mayStayOut.includes(path) && !now[path]));
    expect(after.leftOut).toBe(leftOut.length);
    this.decided(entriesFor(paths, (path) => (leftOut.includes(path) ? undefined : { ...before[path], label })));
    const inUse = new Set(Object.values(this.record).map((entry) => entry.label));
    const gone = changing.map((path) => before[path].label).filter((old) => !inUse.has(old));
    // Predictions follow a label that has gone as a whole. They may end, if the new label has rejected their images.
    const shown = await predictionsOf(this.toy);
    const following = Object.entries(this.predicted).flatMap(([path, entry]) => {
      const follows = label && gone.includes(entry.label);
      const wasRemoved = this.removals.some((removal) => removal.startsWith(`${path} `));
      if (wasRemoved && !shown[path]) return [];
      return [[path, follows ? { ...entry, label } : entry]];
    });
    this.predicted = Object.fromEntries(following);
    this.removals = this.removals.map((removal) => {
      const [path, from] = removal.split(' ');
      // The label no longer goes by that name.
      return gone.includes(from) || this.record[path]?.label === from ? `${path} ?` : removal;
    });
  }

  async judgement(paths, isSeen) {
    const files = await this.toy.project.images.allFiles();
    const selected = paths.map((path) => files.find((file) => file.path === path).image);
    // Every other image is on screen too, which must not validate it.
    return { selected, seen: isSeen ? range(PATHS.length) : [], clicks: 1 };
  }

  async close() {
    this.toy.project.close();
    for (const id of new Set(this.ids)) await deleteProject(id);
  }
}

async function recordOf(toy) {
  const labelled = (await toy.rows()).filter(([, cluster]) => cluster);
  return Object.fromEntries(labelled.map(([path, , label, seen]) => [path, { label, isValidated: seen === 'true' }]));
}

async function predictionsOf(toy) {
  const predicted = (await toy.rows()).filter((row) => row[5]);
  return Object.fromEntries(predicted.map((row) => [row[0], { label: row[5], score: row[6] }]));
}

const entriesFor = (paths, entryOf) => Object.fromEntries(paths.map((path) => [path, entryOf(path)]));
const pathsIn = async (toy, { number }) =>
  (await toy.rows()).filter((row) => row[1] === `${number}`).map(([path]) => path);

async function pickCluster(toy, pick) {
  const clusters = await toy.listClusters();
  return clusters[pick % clusters.length];
}

const COMMANDS = {
  async label(trial, { paths, label, isSeen }) {
    await trial.toy.labelImages(await trial.judgement(paths, isSeen), label);
    const wasValidated = (path) => trial.record[path]?.label === label && trial.record[path].isValidated;
    trial.moved(entriesFor(paths, (path) => ({ label, isValidated: isSeen || wasValidated(path) })));
  },

  async remove(trial, { paths, isSeen }) {
    await trial.toy.removeImages(await trial.judgement(paths, isSeen));
    const rejected = paths.flatMap((path) => (trial.predicted[path] ? `${path} ${trial.predicted[path].label}` : []));
    trial.moved(entriesFor(paths, () => undefined));
    trial.removals = [...trial.removals, ...rejected];
  },

  async rename(trial, { pick, label: name }) {
    const old = Object.values(trial.record).at(pick % PATHS.length)?.label;
    if (!old || old.startsWith('Copepoda') !== old.includes('/')) return;
    const paths = PATHS.filter((path) => trial.record[path]?.label === old);
    await trial.relabel(paths, name, () => trial.toy.renameLabel(old, name));
  },

  /** Puts images in a cluster with no name, and names it afterwards. */
  async nameLater(trial, { paths, label }) {
    const cluster = await trial.toy.moveImages(await trial.judgement(paths, false));
    trial.moved(entriesFor(paths, () => ({ label: '', isValidated: false })));
    await trial.relabel(paths, label, () => trial.toy.renameCluster(cluster, label));
  },

  async merge(trial, { pick, other }) {
    const from = await pickCluster(trial.toy, pick);
    const into = await pickCluster(trial.toy, other);
    if (!from || from.id === into.id) return;
    const moved = await pathsIn(trial.toy, from);
    const staying = await pathsIn(trial.toy, into);
    const ofTarget = trial.record[staying[0]].label;
    const ofSource = trial.record[moved[0]].label;
    const label = into.name || (ofTarget && !from.name) ? ofTarget : ofSource;
    await trial.relabel([...moved, ...staying], label, () => trial.toy.mergeClusters([from.id], into.id));
  },

  async split(trial, { pick }) {
    const from = await pickCluster(trial.toy, pick);
    if (!from) return;
    const [path] = await pathsIn(trial.toy, from);
    const names = trial.record[path].label.split('/');
    await trial.toy.splitCluster(from.id, await trial.judgement([path], false));
    trial.moved({ [path]: { label: (from.name ? names.slice(0, -1) : names).join('/'), isValidated: false } }, false);
  },

  /** It gives labels in use to unsorted images only, and never one that an image was removed from. */
  async predict(trial) {
    const labels = Object.values(trial.record).map(({ label }) => label);
    if (labels.length === 0 || labels.length === PATHS.length || labels.includes('')) return;
    await trial.toy.predictRest();
    trial.decided({});
    trial.predicted = await predictionsOf(trial.toy);
    for (const [path, { label }] of Object.entries(trial.predicted)) {
      expect(trial.record).not.toHaveProperty([path]);
      expect(labels).toContain(label);
      expect(trial.removals).not.toContain(`${path} ${label}`);
    }
  },

  async undo(trial) {
    if (trial.past.length === 0) return;
    await trial.toy.reverse('undo');
    trial.future.push(trial.reference);
    Object.assign(trial, trial.past.pop());
  },

  async redo(trial) {
    if (trial.future.length === 0) return;
    await trial.toy.reverse('redo');
    trial.past.push(trial.reference);
    Object.assign(trial, trial.future.pop());
  },

  reload: (trial) => trial.open(trial.toy.id),

  async dropAgain(trial, { isSeen: isReversed }) {
    const files = Object.entries(FOLDER);
    await trial.toy.drop(Object.fromEntries(isReversed ? files.reverse() : files));
  },

  async restoreWhole(trial) {
    await trial.open(await restore(await backUp(trial.toy.id, 'whole')));
  },

  async restoreDecisions(trial) {
    await trial.open(await restore(await backUp(trial.toy.id, 'decisions')));
    await trial.toy.drop(FOLDER);
  },

  async exportAndImport(trial, { isSeen: isTree }) {
    const exported = isTree ? await trial.toy.exportTree() : await trial.toy.exportLabels();
    const copy = await (
      await toyProject()
    ).drop({ ...IMAGES, [isTree ? 'tree.zip' : 'labels.csv']: await exported.bytes() });
    trial.ids.push(copy.id);
    expect(await recordOf(copy)).toEqual(trial.record);
    copy.project.close();
  },
};

const step = fc.record({
  command: fc.constantFrom('label', 'label', 'nameLater', 'merge', ...Object.keys(COMMANDS)),
  paths: fc.subarray(PATHS, { minLength: 1, maxLength: 3 }),
  label: fc.constantFrom(...LABELS),
  isSeen: fc.boolean(),
  pick: fc.nat(20),
  other: fc.nat(20),
});

test('the record agrees with a plain reference on 500 sequences', { timeout: 600_000 }, async () => {
  const agrees = fc.asyncProperty(fc.array(step, { minLength: 3, maxLength: 10 }), async (steps) => {
    const trial = new Trial();
    await trial.open();
    await trial.toy.drop(FOLDER);
    for (const options of steps) {
      await COMMANDS[options.command](trial, options);
      expect(await recordOf(trial.toy)).toEqual(trial.record);
      expect(await predictionsOf(trial.toy)).toEqual(trial.predicted);
    }
    await trial.close();
  });
  await fc.assert(agrees, { seed: 1, numRuns: 500 });
});
