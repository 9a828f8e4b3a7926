import { bisectRight, cumsum, range } from 'd3-array';
import { featureKey } from '../../../embedding/recipes.ts';
import { drawPlankton } from '../../../images/drawn-plankton.ts';
import { readHeader } from '../../../images/header.ts';
import { wholeBox } from '../../../math/box.ts';
import { matrix, row } from '../../../math/matrix.ts';
import { seededRandom } from '../../../math/random.ts';
import { jitter } from '../../../sorting/learning/jitter.ts';
import { forgetImport } from '../../import/importing.ts';
import { FeatureStore } from '../features/feature-store.ts';
import type { SortProject } from '../sort-project.ts';

const [KINDS, FORMS, COLUMNS, PACK, SIDE] = [150, 40, 128, 256, 40];

/** Fills the project, for the benchmark: a few common kinds and many rare ones, each a cloud between its own forms. */
export async function generateObjects(project: SortProject, count: number): Promise<void> {
  const { images, machine, database } = project;
  const random = seededRandom(project.settings.seed);
  const pictures: Uint8Array<ArrayBuffer>[] = [];
  for (const { file } of await drawPlankton()) {
    const whole = wholeBox(readHeader(new Uint8Array(await file.arrayBuffer())));
    pictures.push(
      new Uint8Array(await (await machine.cutOut({ blob: file, covers: whole }, whole, SIDE, 0.5)).arrayBuffer()),
    );
  }
  const shares = cumsum(range(KINDS), (kind) => 1 / (kind + 3));
  const [centres, forms] = [KINDS, KINDS * FORMS].map((rows) => jitter(1, random)(matrix(rows, COLUMNS)));
  const scales = range(COLUMNS).map((column) => 1 / (1 + column / 6));
  const [store, noisy] = [new FeatureStore(featureKey('imported'), database, images), jitter(0.3, random)];
  const progress = { id: 'generated', source: 'generated', done: count, total: count, prefix: '' };

  for (let first = 0; first < count; first += PACK) {
    const features = noisy(matrix(Math.min(PACK, count - first), COLUMNS));
    const made = range(features.rows).map((i) => {
      const [kind, mix] = [bisectRight(shares, random() * shares[KINDS - 1]), random()];
      const [a, b] = [0, 1].map(() => row(forms, kind * FORMS + Math.floor(random() * FORMS)));
      const [vector, centre] = [row(features, i), row(centres, kind)];
      for (let j = 0; j < COLUMNS; j++) vector[j] = scales[j] * (vector[j] + centre[j] + mix * a[j] + (1 - mix) * b[j]);
      const key = BigInt.asUintN(64, BigInt(first + i + 1) * 0x9e3779b97f4a7c15n);
      const bytes = pictures[(37 * kind) % pictures.length];
      return {
        key,
        hash: key,
        bytes,
        width: SIDE,
        height: SIDE,
        source: 'generated',
        path: `${kind}/${first + i}.jpg`,
      };
    });
    await images.add({ images: made, copies: [], skipped: [], progress });
    await store.add(
      BigUint64Array.from(made, ({ key }) => key),
      features,
    );
  }
  await forgetImport(project, progress.id);
  project.imagesAdded();
  await project.configure({ chosenRecipe: 'imported', hasImportedFeatures: true });
  await project.carryOn();
  await project.jobs.finished('embed');
  await project.space.vectors();
}
