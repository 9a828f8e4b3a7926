import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { toyFiles, toyImage, toyProject } from './toy-project.ts';

const choose = (selected, seen = []) => ({ selected, seen, clicks: 1 });
const labels = async (toy) => (await toy.rows()).map(([, , label]) => label);
const validated = async (toy) => [...(await toy.listImages({ status: 'seen' }))].sort();
const clusterCalled = async (toy, title) => (await toy.listClusters()).find((cluster) => cluster.title === title).id;
const tsv = (...rows) => rows.map((row) => row.join('\t')).join('\n');

async function project(count = 6) {
  const toy = await (await toyProject()).drop(toyFiles([count]));
  await toy.configure({ clickLearning: false });
  return toy;
}

test('typed text finds a label in any case or by its last name, unless two labels end with it', async () => {
  const toy = await project();
  await toy.labelImages(choose([0]), 'Copepoda / Calanus');
  await toy.labelImages(choose([1]), 'calanus');
  await toy.labelImages(choose([2]), 'Copepoda/egg');
  await toy.labelImages(choose([3]), 'Fish/egg');
  await toy.labelImages(choose([4]), 'egg');
  expect(await labels(toy)).toEqual(['Copepoda/Calanus', 'Copepoda/Calanus', 'Copepoda/egg', 'Fish/egg', 'egg', '']);
  expect(await toy.labelChoices('cal')).toMatchObject([
    { label: 'cal', kind: 'new' },
    { label: 'Copepoda/Calanus', kind: 'label', images: 2 },
  ]);
});

test('moving one image validates the others in view only on a screen about their cluster', async () => {
  const toy = await project();
  await toy.labelImages(choose([0, 1, 2]), 'egg');
  const worm = await toy.moveImages(choose([3]), undefined, 'worm');
  await toy.moveImages(choose([0], [0, 1, 2, 3]), worm);
  expect(await validated(toy)).toEqual([0]);
  await toy.moveImages({ ...choose([1], [1, 2]), about: await clusterCalled(toy, 'egg') }, worm);
  expect(await validated(toy)).toEqual([0, 1, 2]);
});

test('a rejection is of the label, and outlives its cluster', async () => {
  const toy = await project();
  const first = await toy.moveImages(choose([0, 1]), undefined, 'egg');
  await toy.removeImages(choose([1]));
  await toy.dissolveCluster(first);
  const second = await toy.moveImages(choose([2]), undefined, 'egg');
  expect([...(await toy.growPage(second)).images].sort()).toEqual([0, 3, 4, 5]);

  await toy.cluster({ k: 1, coreShare: 1 });
  const approval = {
    ...choose([]),
    candidate: (await toy.nextCandidate()).id,
    selection: 'remove',
    name: '',
    flagged: false,
  };
  expect(await toy.approve({ ...approval, like: second })).toMatchObject({ leftOut: 1 });
  expect(await labels(toy)).toEqual(['egg', '', 'egg', 'egg', 'egg', 'egg']);
  expect((await toy.growPage(second)).cluster.labelSize).toBe(5);
  await toy.labelImages(choose([1]), 'egg');
  expect((await labels(toy))[1]).toBe('egg');
});

test('images marked as not belonging in a lasso are not offered to its cluster', async () => {
  const toy = await project();
  const cluster = await toy.moveImages({ ...choose([0, 1]), excluded: [2, 3] });
  expect([...(await toy.growPage(cluster)).images].sort()).toEqual([4, 5]);
});

test('labelling some images of a page leaves the rest of that page on screen', async () => {
  const toy = await project(40);
  await toy.moveImages(choose([0]), undefined, 'egg');
  const { cluster, bookmark, images } = await toy.growPage();
  await toy.labelImages(choose([...images.subarray(0, 3)]), 'bubble', { cluster: cluster.id, bookmark });
  expect(await toy.growPage()).toMatchObject({ cluster: { title: 'egg' }, images: images.slice(3) });
});

test('a split and a merge keep the branch, and a typed path is not doubled', async () => {
  const toy = await project();
  await toy.labelImages(choose([0, 1, 2]), 'Copepoda/Calanus');
  await toy.splitCluster(await clusterCalled(toy, 'Copepoda/Calanus'), choose([0]));
  const unnamed = await toy.moveImages(choose([3]));
  await toy.mergeClusters([await clusterCalled(toy, 'Copepoda/Calanus')], unnamed);
  const typed = await toy.moveImages(choose([4]), undefined, 'Copepoda/Oithona');
  await toy.moveNodes([typed], [toy.project.journal.state.branches.parentOf(unnamed)]);
  expect(await labels(toy)).toEqual(['Copepoda', ...Array(3).fill('Copepoda/Calanus'), 'Copepoda/Oithona', '']);
  await toy.renameCluster(typed, 'Copepoda/Acartia');
  expect((await labels(toy))[4]).toBe('Copepoda/Acartia');
});

test('waiting pages follow their label through a merge, and keep it when its last cluster goes', async () => {
  const toy = await project();
  const egg = await toy.moveImages(choose([0]), undefined, 'egg');
  await toy.predictRest('all');
  const roe = await toy.moveImages(choose([1]), undefined, 'roe');
  await toy.mergeClusters([egg], roe);
  expect((await toy.nextCandidate()).into.title).toBe('roe');
  await toy.dissolveCluster(roe);
  expect(await toy.nextCandidate()).toMatchObject({ into: undefined, hint: 'roe' });
});

async function answersOf(person, given) {
  const colleague = await project();
  for (const [label, images] of Object.entries(given)) await colleague.labelImages(choose(images), label);
  return colleague.exportAnswers(person);
}

test('an image that was removed from a label is disputed when a colleague gives it that label', async () => {
  const toy = await project();
  await toy.labelImages(choose([0, 1]), 'egg');
  await toy.removeImages(choose([1]));
  await toy.mergeAnswers(await answersOf('First', { egg: [1, 2] }));
  expect(await toy.teamReport()).toMatchObject({ agreed: 1, disputed: 1 });
  await toy.acceptAgreed();
  expect(await labels(toy)).toEqual(['egg', '', 'egg', '', '', '']);
});

test('taking each colleague’s label in turn comes to an end, and the record says whose stands', async () => {
  const toy = await project();
  await toy.mergeAnswers(await answersOf('First', { egg: [0] }));
  await toy.mergeAnswers(await answersOf('Second', { worm: [0] }));
  for (const theirs of ['egg', 'worm']) {
    const dispute = await toy.nextDispute();
    expect(dispute.theirs).toBe(theirs);
    await toy.settleDispute(dispute, [0], [0]);
  }
  expect(await toy.nextDispute()).toBeUndefined();
  expect(await (await toy.exportRecord()).text()).toMatch(/kind0\/0.gif,worm,true,colleague,Second,20\d\d-/);
});

test('an older tree leaves later moves alone, and its labels can be taken under Team', async () => {
  const toy = await project();
  await toy.labelImages(choose([0, 1, 2]), 'egg');
  const tree = await (await toy.exportTree()).bytes();
  await toy.labelImages(choose([0]), 'worm');
  await toy.removeImages(choose([1]));
  await toy.drop({ 'tree.zip': tree }, '');
  expect(await labels(toy)).toEqual(['worm', '', 'egg', '', '', '']);
  expect(await toy.teamReport()).toMatchObject({ agreed: 0, disputed: 2 });
});

const HEADER = ['img_file_name', 'object_id', 'object_annotation_status', 'object_annotation_category'];
const row = (i, ...cells) => [`kind0/${i}.gif`, `id${i}`, ...cells];

test('the tree follows an imported taxonomy, and rolls its counts up', async () => {
  const table = tsv(
    [...HEADER, 'object_annotation_category_id', 'object_annotation_hierarchy'],
    row(0, 'validated', 'Calanus', 3, 'living>Metazoa>Copepoda>Calanus'),
    row(1, 'validated', 'Copepoda', 2, 'living>Metazoa>Copepoda'),
    row(2, 'validated', 'egg<Actinopterygii', 7, 'living>Metazoa>Actinopterygii>egg'),
  );
  const taxa = 'id,parent_id,name\n9,8,fiber\n8,,not-living';
  const toy = await (await toyProject()).drop({ ...toyFiles([6]), 'ecotaxa_a.tsv': table });
  await toy.drop({ 'taxa.csv': taxa }, '');
  await toy.labelImages(choose([3]), 'calanus');
  await toy.labelImages(choose([4]), 'Fiber');
  expect(await toy.labelTree()).toMatchObject([
    { name: 'Metazoa', above: ['living'], depth: 0, validated: 3, predicted: 1 },
    { name: 'Copepoda', depth: 1, validated: 2, predicted: 1, ecotaxaId: '2' },
    { name: 'Calanus', depth: 2, validated: 1, predicted: 1, ecotaxaId: '3' },
    { name: 'egg<Actinopterygii', above: ['Actinopterygii'], depth: 1, validated: 1, predicted: 0 },
    { name: 'fiber', above: ['not-living'], depth: 0, validated: 0, predicted: 1 },
  ]);
  const { images } = await toy.openLabel(['living', 'Metazoa', 'Copepoda']);
  expect(images[0]).toBe(3);
  expect([...images].sort()).toEqual([0, 1, 3]);
});

test('renaming a label takes those under it along', async () => {
  const toy = await project(3);
  await toy.labelImages(choose([0]), 'Copepod');
  await toy.labelImages(choose([1]), 'Copepod/Calanus');
  await toy.labelImages(choose([2]), 'Copepodite');
  await toy.renameLabel('Copepod', 'Crustacea/Copepoda');
  expect(await labels(toy)).toEqual(['Crustacea/Copepoda', 'Crustacea/Copepoda/Calanus', 'Copepodite']);
});

test('an update has what a table changed, and predictions only by choice', async () => {
  const table = tsv(
    [...HEADER, 'object_annotation_date'],
    ...[0, 1, 2].map((i) => row(i, 'predicted', i ? 'egg' : 'worm', `2026030${i + 1}`)),
  );
  const toy = await (await toyProject()).drop({ ...toyFiles([3]), 'ecotaxa_a.tsv': table });
  await toy.drop({ 'mine.csv': 'object_id,object_annotation_category\nid1,worm' }, '');
  await toy.labelImages(choose([2]), 'worm');
  async function sent(options) {
    const zip = await toy.exportEcotaxa(options, { name: '', email: '' });
    const lines = new TextDecoder()
      .decode(unzipSync(await zip.bytes())['ecotaxa_baleen.tsv'])
      .trim()
      .split('\n');
    return lines.slice(2).map((line) => line.split('\t', 3).join(' '));
  }
  expect(await sent({})).toEqual(['id1 validated worm']);
  expect(await sent({ predictions: true })).toEqual(['id1 validated worm', 'id2 predicted worm']);
  expect(await sent({ predictions: true, trustTables: false })).toEqual(['id1 predicted worm', 'id2 predicted worm']);
  expect((await toy.previewEcotaxa({})).exported).toEqual({ day: '2026-03-03', isExact: false });
});

const DATED = [...HEADER, 'object_annotation_date'];
const exportOf = (...cells) => ({ 'ecotaxa_a.tsv': tsv(DATED, row(0, ...cells)) });

test('EcoTaxa exports count by their dates, whichever is dropped last', async () => {
  const toy = await (await toyProject()).drop({ ...toyFiles([1]), ...exportOf('validated', 'worm', 20260201) });
  await toy.drop(exportOf('validated', 'egg', 20260101), '');
  expect(await labels(toy)).toEqual(['worm']);
  await toy.drop(exportOf('validated', 'egg', 20260301), '');
  await toy.drop(exportOf('validated', 'worm', 20260401), '');
  expect(await labels(toy)).toEqual(['worm']);
});

test('a validation that a colleague withdrew in EcoTaxa is not sent back', async () => {
  const toy = await (await toyProject()).drop({ ...toyFiles([1]), ...exportOf('validated', 'worm', 20260201) });
  await toy.drop(exportOf('dubious', 'worm', 20260301), '');
  expect((await toy.previewEcotaxa({})).labels).toMatchObject([{ validated: 0, unchanged: 1 }]);
});

test('a table’s label that the person confirmed is theirs', async () => {
  const folder = (label) => ({
    ...toyFiles([2]),
    'labels.csv': `path,label\nkind0/0.gif,${label}\nkind0/1.gif,${label}`,
  });
  const toy = await (await toyProject()).drop(folder('egg'));
  await toy.labelImages(choose([0], [0]), 'egg');
  await toy.drop(folder('worm'));
  expect(await labels(toy)).toEqual(['egg', 'worm']);
});

test('an export from before a renaming does not bring back an image that was removed after it', async () => {
  const toy = await project(2);
  await toy.labelImages(choose([0, 1]), 'egg');
  const exported = await (await toy.exportLabels()).text();
  await toy.renameLabel('egg', 'Fish/roe');
  await toy.removeImages(choose([0]));
  await toy.drop({ 'labels.csv': exported }, '');
  expect(await labels(toy)).toEqual(['', 'Fish/roe']);
});

test('a row whose own image is missing does not take another folder’s', async () => {
  const table = (label) => `filename,label\n1.gif,${label}\n2.gif,${label}`;
  const toy = await (
    await toyProject()
  ).drop({ '1.gif': toyImage(0, 1), '2.gif': toyImage(0, 2), 't.csv': table('egg') }, 'a/');
  await toy.drop({ '1.gif': toyImage(1, 1), 't.csv': table('worm') }, 'b/');
  await toy.drop({ '9.gif': toyImage(1, 9) }, 'c/');
  expect(await labels(toy)).toEqual(['egg', 'egg', 'worm', '']);
});

test.for(['labels.csv', 'tree.zip'])('%s from two folders labels nothing wrongly in a project of one', async (name) => {
  const toy = await (await toyProject()).drop({ 'a/1.gif': toyImage(0, 1), 'b/1.gif': toyImage(1, 1) }, '');
  await toy.labelImages(choose([0]), 'egg');
  const exported = await (name === 'tree.zip' ? toy.exportTree() : toy.exportLabels());
  const other = await (await toyProject()).drop({ '1.gif': toyImage(1, 1) }, 'b/');
  await other.drop({ [name]: await exported.bytes() }, '');
  expect(await labels(other)).toEqual(['']);
});

test('a row with one image’s id and another’s file name labels neither', async () => {
  const toy = await (await toyProject()).drop({ ...toyFiles([2]), 'ids.csv': 'object_id,path\nx1,kind0/0.gif' });
  await toy.drop({ 'more.csv': 'object_id,path,label\nx1,kind0/1.gif,worm' }, '');
  expect(await labels(toy)).toEqual(['', '']);
});
