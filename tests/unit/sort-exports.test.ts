import fc from 'fast-check';
import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { readVectors } from '../../src/formats/npy.ts';
import { toyFiles, toyImage, toyProject } from './toy-project.ts';

const unzip = async (blob) => unzipSync(new Uint8Array(await blob.arrayBuffer()));
const bytes = async (blob) => Buffer.from(await blob.arrayBuffer());
const label = (toy, name, selected, seen = []) => toy.moveImages({ selected, seen, clicks: 1 }, undefined, name);

async function ecotaxaProject() {
  const columns = [
    'object_annotation_status',
    'object_annotation_category',
    'object_annotation_category_id',
    'object_annotation_hierarchy',
  ];
  const rows = [
    ['validated', 'egg<other', 7, 'other>egg'],
    ['validated', 'egg<other', 7, 'other>egg'],
    ['predicted', 'Calanoida', 45074, 'Copepoda>Calanoida'],
    ['predicted', 'Calanoida', 45074, 'Copepoda>Calanoida'],
    ['', '', '', ''],
    ['', '', '', ''],
    ['', '', '', ''],
  ];
  const table = [
    ['img_file_name', 'object_id', ...columns],
    ...rows.map((row, i) => [`kind0/${i}.gif`, `0${i}`, ...row]),
  ];
  const toy = await (
    await toyProject()
  ).drop({ ...toyFiles([7]), 'ecotaxa_a.tsv': table.map((row) => row.join('\t')).join('\n') });
  await label(toy, 'calanoida', [1, 2, 3], [1, 2]);
  await toy.groupNodes([await label(toy, 'hairy', [4])], 'Copepoda');
  await label(toy, '=1+1', [5], [5]);
  await label(toy, 'Mystery', [6], [6]);
  return toy;
}

async function update(toy, options) {
  const files = await unzip(
    await toy.exportEcotaxa(
      { overwrite: false, asTyped: false, predictions: true, ...options },
      { name: 'Zoë', email: '' },
    ),
  );
  expect(Object.keys(files)).toEqual(['ecotaxa_baleen.tsv']);
  return Buffer.from(files['ecotaxa_baleen.tsv']).toString().split('\n');
}

test('the EcoTaxa update sends a typed id, but not one that a renaming only carried along', async () => {
  const toy = await ecotaxaProject();
  const sent = async (id) =>
    (await update(toy))
      .find((row) => row.startsWith(id))
      ?.split('\t')
      .slice(2, 4);
  await toy.describeLabel(['Mystery'], { ecotaxaId: '99' });
  expect(await sent('06')).toEqual(['Mystery', '99']);
  await toy.renameLabel('Mystery', 'Riddle/small');
  await toy.describeLabel(['Riddle', 'small'], {});
  await toy.describeLabel(['Riddle'], { ecotaxaId: '45074' });
  expect(await sent('06')).toEqual(['Calanoida', '45074']);

  await toy.renameLabel('calanoida', 'fibre');
  expect(await sent('02')).toBeUndefined();
  await toy.describeLabel(['fibre'], { ecotaxaId: '5' });
  expect(await sent('02')).toEqual(['fibre', '5']);
});

test('the EcoTaxa update has only changes, no blank label, and spares what came in validated', async () => {
  const toy = await ecotaxaProject();
  const [header, types, ...rows] = await update(toy);
  expect(header).toMatch(/^\uFEFFobject_id\tobject_annotation_status\tobject_annotation_category\t/);
  expect(types).toBe('[t]\t[t]\t[t]\t[f]\t[t]\t[t]\t[t]\t[t]');
  expect(rows).toEqual([
    expect.stringMatching(/^02\tvalidated\tCalanoida\t45074\tZoë\t\t\d{8}\t\d{6}$/),
    expect.stringMatching(/^04\tpredicted\tCopepoda\t\t/),
    '',
  ]);
  const { labels } = await toy.previewEcotaxa({});
  expect(labels.find((row) => row.label === 'calanoida')).toMatchObject({ validated: 1, unchanged: 1, protected: 1 });
  expect(labels.filter(({ taxon }) => !taxon).map((row) => row.label)).toEqual(['=1+1', 'Mystery']);

  const ids = async (options) => (await update(toy, options)).slice(2, -1).map((row) => row.slice(0, 2));
  expect(await ids({ overwrite: true, asTyped: true })).toEqual(['01', '02', '04', '06']);
  await toy.drop({ 'taxa.csv': 'id;name\n99;mystery' }, '');
  expect((await update(toy)).at(-2)).toMatch(/^06\tvalidated\tmystery\t99\t/);
});

test('labels stay inside their own folders, whatever they are called', async () => {
  const toy = await (await toyProject()).drop(toyFiles([3, 3]));
  for (const [name, images] of [
    ['../x', [0, 3]],
    ['<b>', [1]],
    ['CON', [2]],
    ['_B_', [4]],
  ])
    await label(toy, name, images);
  const files = await unzip(await toy.exportLabelFolders());
  const paths = Object.keys(files);
  expect(paths.map((path) => path.split('/'))).toEqual(
    Array(5).fill([expect.stringMatching(/^[\w ()]+$/), expect.stringMatching(/\.gif$/)]),
  );
  expect(new Set(paths.map((path) => path.split('/')[0].toLowerCase())).size).toBe(4);
  expect(paths).not.toContain('CON/2.gif');
  expect(Buffer.from(files[paths[3]])).toEqual(toyImage(1, 0));
});

test('features go out with an id for each row', async () => {
  const toy = await (
    await (await toyProject()).drop(toyFiles([2, 1]))
  ).drop({ 'copy.gif': toyImage(1, 0), ...toyFiles([0, 0, 1]) });
  const files = await unzip(await toy.exportFeatures());
  const { values, columns } = await readVectors(new Blob([files['features.npy']]));
  const ids = Buffer.from(files['ids.txt']).toString().trim().split('\n');
  const kinds = ids.map((id, i) => [id, values.subarray(i * columns).findIndex((value) => value >= 20)]);
  expect(Object.fromEntries(kinds)).toEqual({
    'kind0/0.gif': 0,
    'kind0/1.gif': 0,
    'kind1/0.gif': 1,
    'copy.gif': 1,
    'kind2/0.gif': 2,
  });
});

test('counts, concentrations, biovolume and the spectrum, worked by hand', async () => {
  const table = `object_id;sample_id;sample_tot_vol;acq_sub_part;process_particle_pixel_size_mm;object_major;object_minor
0;A;2,0;8;0,5;4;2
1;A;2,0;4;0,5;4;2
2;B;10;1;0,5;8;4
3;C;999999;1;0,5;4;2`;
  const toy = await (await toyProject()).drop({ ...toyFiles([4]), 'objects.csv': table });
  await label(toy, 'x', [0, 1], [0]);
  // Axes of 2 and 1 mm hold π/3 mm³, and A's two objects stand for 8/2 and 4/2 in a cubic metre.
  const lines = (await (await toy.exportCounts()).text()).trim().split('\r\n');
  expect(lines.map((line) => line.split(',').slice(0, 7).join())).toEqual([
    'sample,label,count,share_unseen,concentration_per_m3,biovolume_mm3_per_m3,why_no_concentration',
    'A,(unsorted),0,,0,0,',
    'A,x,2,0.5,6,6.28319,',
    'B,(unsorted),1,0,0.1,0.837758,',
    'B,x,0,,0,0,',
    'C,(unsorted),1,0,,,The sampled volume is missing or unreadable.',
    'C,x,0,,,,The sampled volume is missing or unreadable.',
  ]);
  expect((await toy.chartResults()).spectrum.rows.map(({ amounts }) => amounts[0].value)).toEqual(
    [Math.PI, 0.837758 / 16].map((value) => expect.closeTo(value)),
  );

  const columns = await toy.countColumns();
  await toy.configure({ countColumns: { ...columns, volume: { column: '', constant: 500, unit: 'L' } } });
  expect((await toy.previewCounts()).rows[1].concentration).toBe(24);
});

const IMAGES = 12;
const name = fc.oneof(
  fc.constantFrom('', '=1+1', "'=x", '<b>', '../x', 'a/a', 'NA', '1.0', 'é, "q"', 'a\nb', '[t]'),
  fc.string({ maxLength: 4 }),
);
const steps = fc.array(
  fc.record({
    name,
    branch: fc.option(name),
    images: fc.uniqueArray(fc.nat(IMAGES - 1), { minLength: 1, maxLength: 5 }),
    flag: fc.boolean(),
  }),
  { maxLength: 6 },
);

async function worked(done) {
  const toy = await (await toyProject()).drop(toyFiles([IMAGES]));
  for (const { name, branch, images, flag } of done) {
    const id = await label(toy, name, images, images.slice(1));
    await toy.flagCluster(id, flag);
    const all = (await toy.listClusters()).map((cluster) => cluster.id);
    if (branch !== null) await toy.groupNodes(all.slice(-2), branch);
  }
  return toy;
}

function contents({
  project: {
    journal: { state },
  },
}) {
  return Array.from(state.clusters.values(), (cluster) => ({
    names: [...state.branches.above(cluster.id), cluster].map((node) => node.name),
    flagged: cluster.flagged,
    members: Array.from(state.imagesOf(cluster.number), (image) => [image, state.seen[image]]),
    rejected: [...cluster.rejected].sort(),
  }));
}

test(
  'the tree zip and both label tables lose nothing on export then import',
  () =>
    fc.assert(
      fc.asyncProperty(steps, async (done) => {
        const toy = await worked(done);
        const reimported = async (path, file) => (await worked([])).drop({ [path]: await bytes(file) }, '');
        expect(contents(await reimported('tree.zip', await toy.exportTree()))).toEqual(contents(toy));

        const flat = async (project) =>
          (await (await project.exportFlatLabels()).text()).split('\r\n').filter((row) => !row.endsWith(','));
        expect(await flat(await reimported('flat.csv', await toy.exportFlatLabels()))).toEqual(await flat(toy));
        const whole = await reimported('labels.csv', await toy.exportLabels());
        expect(await flat(whole)).toEqual(await flat(toy));
        expect(whole.project.journal.state.seen).toEqual(toy.project.journal.state.seen);
      }),
      { seed: 7, numRuns: 60 },
    ),
  180_000,
);

test('a MorphoCluster tree: names pass down, and unapproved leaves wait to be validated', async () => {
  const toy = await (
    await toyProject()
  ).drop({
    ...toyFiles([6]),
    'tree/nodes.csv':
      'node_id,parent_id,name,approved\n4,3.0,,False\n3,2.0,,False\n2,1.0,Copepoda,False\n1,,root,False\n5,1.0,,False\n6,1.0,,True',
    'tree/objects.csv': 'node_id,object_id\n4,0\n2,1\n5,2\n5,3\n6,4\n1,5',
  });
  expect((await toy.rows()).map(([, cluster, name]) => [!!cluster, name])).toEqual([
    [true, 'Copepoda'],
    [true, 'Copepoda'],
    [false, ''],
    [false, ''],
    [true, ''],
    [false, ''],
  ]);
  expect([...(await toy.nextCandidate()).images].sort()).toEqual([2, 3]);
});

test('an export that is asked for while another runs gets its own file', async () => {
  const toy = await (await toyProject()).drop(toyFiles([3]));
  await toy.moveImages({ selected: [0, 1], seen: [], clicks: 1 }, undefined, 'egg');
  const [first, second] = await Promise.all([toy.exportLabelFolders(), toy.exportLabelFolders()]);
  expect(first.size).toBeGreaterThan(0);
  expect(second.size).toBe(first.size);
  expect(second).not.toBe(first);
});
