import { expect, test } from 'vitest';
import { backUp } from '../../src/project/library/backups.ts';
import { restore } from '../../src/project/library/restoring.ts';
import { propose } from '../../src/project/sort/loop/validating.ts';
import { toyFiles, toyProject } from './toy-project.ts';

const choose = (...selected) => ({ selected, seen: [], clicks: 1 });
const labels = async (toy) => (await toy.rows()).map(([, , label]) => label);
const clusterOf = (toy, image) => toy.project.journal.state.clusterOf(image).id;
/** By label, the columns that follow `source`. */
const details = async (toy) =>
  Object.fromEntries((await toy.rows()).flatMap((row) => (row[2] ? [[row[2], row.slice(5).join()]] : [])));

async function project(tables = {}) {
  const toy = await (await toyProject()).drop({ ...toyFiles([6]), ...tables });
  await toy.configure({ clickLearning: false });
  return toy;
}

test.each([
  ['naming', (toy, cluster) => toy.renameCluster(cluster, 'egg')],
  ['merging', (toy, cluster) => toy.mergeClusters([cluster], clusterOf(toy, 0))],
  ['merging the other way', (toy, cluster) => toy.mergeClusters([clusterOf(toy, 0)], cluster)],
  ['a new branch', (toy, cluster) => toy.groupNodes([cluster], 'egg')],
])('%s leaves out an image that was removed from the label', async (_, giveLabel) => {
  const toy = await project();
  await toy.labelImages(choose(0, 1), 'egg');
  await toy.removeImages(choose(1));
  await giveLabel(toy, await toy.moveImages(choose(1, 2)));
  expect(await labels(toy)).toEqual(['egg', '', 'egg', '', '', '']);
  expect(await toy.overview()).toMatchObject({ leftOut: 1, sorted: 2 });
  await toy.reverse('undo');
  expect(await toy.overview()).toMatchObject({ leftOut: 0, sorted: 3 });
  await toy.reverse('redo');
  expect(await labels(await toy.reload())).toEqual(['egg', '', 'egg', '', '', '']);
});

test('a rejection stays with the label when the cluster that held it leaves', async () => {
  const toy = await project();
  const first = await toy.moveImages(choose(0, 1), undefined, 'egg');
  await toy.moveImages(choose(2), undefined, 'egg');
  await toy.removeImages(choose(1));
  await toy.renameCluster(first, 'roe');
  await expect(toy.renameCluster(await toy.moveImages(choose(1)), 'egg')).rejects.toThrow(
    'removed these images from egg',
  );
});

test('a split removes nothing from the label, so both parts can have it', async () => {
  const toy = await project();
  await toy.labelImages(choose(0, 1), 'egg');
  await toy.renameCluster(await toy.splitCluster(clusterOf(toy, 0), choose(1)), 'egg');
  expect((await labels(toy)).slice(0, 2)).toEqual(['egg', 'egg']);
});

test('an image that was given a finer label can go back up with it', async () => {
  const toy = await project();
  await toy.labelImages(choose(0, 1), 'Copepoda');
  await toy.labelImages(choose(1), 'Copepoda/Calanus');
  await toy.renameLabel('Copepoda/Calanus', 'Copepoda');
  expect((await labels(toy)).slice(0, 2)).toEqual(['Copepoda', 'Copepoda']);
});

test('typed details follow renaming, moving, merging, undo and a backup, and only being living is inherited', async () => {
  const toy = await project();
  await toy.labelImages(choose(0), 'Copepods/Oncaea');
  await toy.labelImages(choose(1), 'Copepods/small');
  await toy.describeLabel(['Copepods'], { aphiaId: '1080', isLiving: true });
  await toy.describeLabel(['Copepods', 'Oncaea'], {
    aphiaId: 'urn:lsid:marinespecies.org:taxname:128586',
    ecotaxaId: ' 78418',
  });
  await expect(toy.describeLabel(['Copepods'], { aphiaId: 'abc' })).rejects.toThrow('not an AphiaID');
  expect(await details(toy)).toEqual({ 'Copepods/Oncaea': '78418,128586,true', 'Copepods/small': ',,true' });

  await toy.renameLabel('Copepods', 'Copepoda');
  await toy.renameCluster(clusterOf(toy, 0), 'Oncaeidae');
  expect((await toy.overview()).keptIds).toEqual({ label: 'Copepoda/Oncaeidae', from: 'Copepoda/Oncaea' });
  expect((await toy.labelTree())[0]).toMatchObject({ name: 'Copepoda', aphiaId: '1080' });
  await toy.moveNodes([clusterOf(toy, 0)]);
  await toy.mergeClusters([clusterOf(toy, 0)], await toy.moveImages(choose(2)));
  const expected = { Oncaeidae: '78418,128586,', 'Copepoda/small': ',,true' };
  expect(await details(toy)).toEqual(expected);

  // The label that is joined must not get another taxon's ids.
  await toy.mergeClusters([clusterOf(toy, 0)], clusterOf(toy, 1));
  expect(await details(toy)).toEqual({ 'Copepoda/small': 'true' });
  await toy.reverse('undo');
  expect(await details(await toyProject(await restore(await backUp(toy.id, 'whole'))))).toEqual(expected);
});

test('a taxonomy gives ids and what is living, and what is typed comes first', async () => {
  const toy = await project({
    'taxa.csv':
      'id,name,lineage\n84963,detritus,not-living>detritus\n78418,Oncaeidae,living>Copepoda\n5,Calanus,living',
    'worms.csv': 'ScientificName,AphiaID\nOncaeidae,128586',
  });
  await toy.labelImages(choose(0), 'detritus/fluffy');
  await toy.labelImages(choose(1), 'Oncaeidae');
  expect(await details(toy)).toEqual({ 'detritus/fluffy': ',,false', Oncaeidae: '78418,128586,true' });
  expect(await (await toy.exportRecord()).text()).toMatch(/given_at,ecotaxa_id,aphia_id,living.*,78418,128586,true/s);

  await toy.renameLabel('Oncaeidae', 'Calanus');
  expect((await details(toy)).Calanus).toBe('5,true');
  await toy.reverse('undo');
  await toy.describeLabel(['living', 'Copepoda'], { isLiving: false });
  expect((await details(toy)).Oncaeidae).toBe('78418,128586,false');
  await toy.reverse('undo');
  await toy.renameLabel('Oncaeidae', 'oncaeids');
  expect((await details(toy)).oncaeids).toBe('78418,128586,true');
});

test('an answer in the audit can be a typed label, new or not', async () => {
  const toy = await project();
  await toy.labelImages(choose(0, 1, 2), 'egg');
  await toy.answerAudit(0, { label: 'Fish/larva' });
  await toy.answerAudit(1, { label: 'EGG' });
  await toy.answerMislabelled(2, { label: 'larva' });
  expect((await labels(toy)).slice(0, 3)).toEqual(['Fish/larva', 'egg', 'Fish/larva']);
  expect([...toy.project.journal.state.checks.answers.values()]).toMatchObject([
    { given: { title: 'egg' }, truth: { title: 'Fish/larva' } },
    { given: { title: 'egg' }, truth: { title: 'egg' } },
  ]);
});

async function described() {
  const toy = await project({ 'taxa.csv': 'id,name,lineage\n84963,detritus,not-living>detritus' });
  await toy.labelImages(choose(0, 1), 'Copepoda/Oncaea');
  await toy.labelImages(choose(2, 3), 'detritus');
  await toy.describeLabel(['Copepoda'], { isLiving: true });
  await toy.describeLabel(['Copepoda', 'Oncaea'], { ecotaxaId: '78418', aphiaId: '128586' });
  return toy;
}

test.for(['exportLabels', 'exportRecord'])('what %s writes gives the details back, once', async (command) => {
  const file = { 'labels.csv': await (await (await described())[command]()).text() };
  const other = await (await project()).drop(file, '');
  await other.drop(file, '');
  expect(await details(other)).toEqual({ 'Copepoda/Oncaea': '78418,128586,true', detritus: '84963,,false' });
  await other.reverse('undo');
  expect(other.project.journal.state.labelDetails.size).toBe(0);
  await other.reverse('redo');
  await other.describeLabel(['detritus'], { ecotaxaId: '7' });
  await other.drop(file, '');
  expect((await details(other)).detritus).toBe('7,,');
});

test.for(['exportLabels', 'exportRecord'])('a label edited in what %s writes gets no other’s ids', async (command) => {
  const text = await (await (await described())[command]()).text();
  const fresh = await (await project()).drop({ 'labels.csv': text.replace(',detritus,', ',egg,') }, '');
  expect((await details(fresh)).egg).toBe(',,');
  const filled = await (await project()).drop({ 'labels.csv': text }, '');
  await filled.drop({ 'labels.csv': text.replaceAll(',detritus,', ',egg,') }, '');
  expect(await details(filled)).toEqual({ 'Copepoda/Oncaea': '78418,128586,true', egg: ',,' });
});

test('a name typed for a cluster joins the label that it stands for', async () => {
  const toy = await project();
  await toy.labelImages(choose(0, 1), 'Copepoda/Calanus');
  await toy.labelImages(choose(2), 'Egg');
  await toy.renameCluster(await toy.moveImages(choose(3)), 'egg');
  await propose(toy.project, 'cluster', [{ images: Uint32Array.of(4) }, { images: Uint32Array.of(5) }]);
  for (const name of ['calanus', 'EGG']) {
    const { id } = await toy.nextCandidate();
    await toy.approve({ ...choose(), candidate: id, selection: 'remove', name, flagged: false });
  }
  expect((await labels(toy)).slice(2, 6)).toEqual(['Egg', 'Egg', 'Copepoda/Calanus', 'Egg']);
  await toy.renameCluster(clusterOf(toy, 2), 'egg');
  expect((await labels(toy))[2]).toBe('egg');
});
