import { expect, test } from 'vitest';
import { fitLayout } from '../../src/matching/layout.ts';
import { PATCHES } from '../../src/matching/locating.ts';
import { proposeFor } from '../../src/matching/proposing.ts';
import { wholeBox } from '../../src/math/box.ts';
import { matrix, row } from '../../src/math/matrix.ts';
import { planeOf } from '../../src/math/plane.ts';
import { backUp } from '../../src/project/library/backups.ts';
import { restore } from '../../src/project/library/restoring.ts';
import { boundProject, tableOf } from './bound-project.ts';
import { drawingMachine, photoCalled, photos } from './toy-whales.ts';

const span = (x0, x1) => ({ x0, y0: 50, x1, y1: 150, rotate: 0 });
const FRAME = { width: 400, height: 200 };

/** Animals taper to their tips. A token says which quarter of an animal its patch is on. Spray hides the patches that `isHidden` picks. */
function lookerAt(animals, isHidden = () => false) {
  return async (window) => {
    const tokens = matrix(PATCHES.width * PATCHES.height, 4);
    let patch = 0;
    const scores = planeOf(PATCHES.width, PATCHES.height, (u, v) => {
      const x = window.x0 + u * (window.x1 - window.x0);
      const y = window.y0 + v * (window.y1 - window.y0);
      const on = animals.find(({ x0, y0, x1, y1 }) => {
        const halfHeight = ((y1 - y0) / 2) * Math.min(1, 0.2 + Math.min(x - x0, x1 - x) / 60);
        return x >= x0 && x < x1 && Math.abs(y - (y0 + y1) / 2) < halfHeight && !isHidden(x);
      });
      const token = row(tokens, patch++);
      if (on) token[Math.floor((4 * (x - on.x0)) / (on.x1 - on.x0))] = 1;
      return on ? 1 : -1;
    });
    return { window, tokens, scores };
  };
}

async function spansIn(...scene) {
  const example = await lookerAt([span(50, 350)])(wholeBox(FRAME));
  const finder = { fillsFrame: false, layout: fitLayout([{ ...example, box: span(50, 350) }]) };
  const finding = await proposeFor(FRAME, finder, { teacher: lookerAt(...scene) }, true);
  return (finding.animals ?? [finding]).map(({ box }) => [box.x0, box.x1].map((x) => 25 * Math.round(x / 25)));
}

test('two animals get a box each, even tip to tip, and one that spray cuts in half gets one', async () => {
  expect((await spansIn([span(25, 200), span(200, 375)])).join(' ')).toBe('25,200 200,375');
  expect((await spansIn([span(25, 100), span(250, 375)])).join(' ')).toBe('25,100 250,375');
  expect((await spansIn([span(50, 350)], (x) => Math.abs(x - 200) < 20)).join(' ')).toBe('50,350');
});

const mask = planeOf(32, 16, () => 1);
const LEFT = span(10, 190);
const RIGHT = span(210, 390);
const one = (box) => ({ box, mask });
const two = (left, right) => ({ ...one(span(left.x0, right.x1)), animals: [one(left), one(right)] });

/** A project whose photo 1-1-0 is the frame with two animals. */
async function frameProject() {
  const toy = await (await boundProject('match', drawingMachine)).drop(photos('1-1-0', '2-1-0'));
  const [photo, other] = (await toy.listPhotos()).map(({ graded }) => graded[0].id);
  return { toy, photo, other };
}

async function refind(toy, photo, finding) {
  await toy.findAgain();
  await toy.finished('find');
  if (finding) await toy.project.finder.addFinding(photo, finding);
}

/** Each crop's id without the photo's name, and where it begins. */
const cropsOf = async (toy) =>
  (await photoCalled(toy, '1-1-0')).crops.map(({ id, box }) => `${id.split('~')[1] ?? 'first'} ${box.x0}`);

test('the ids of two proposed crops stay on their animals, whatever the finder proposes next', async () => {
  const { toy: first, photo, other } = await frameProject();
  let toy = first;
  await refind(toy, photo, two(LEFT, RIGHT));
  expect(await toy.overview()).toMatchObject({ proposed: 1, uncropped: 1, crops: 3 });
  await toy.judge([{ a: `${photo}~2`, b: other, verdict: 'same' }]);
  toy = await toy.reload();
  expect(await cropsOf(toy)).toEqual(['first 10', '2 210']);
  toy = await boundProject('match', drawingMachine, await restore(await backUp(toy.id, 'decisions')));
  await toy.drop(photos('2-1-0', '1-1-0'));

  for (const [finding, expected] of [
    [undefined, ['first 10', '2 210']],
    [one(span(220, 390)), ['first 10', '2 220']],
    [one(span(5, 395)), ['first 10', '2 210']],
    [two(span(20, 190), span(200, 390)), ['first 20', '2 200']],
  ]) {
    await refind(toy, photo, finding);
    expect(await cropsOf(toy)).toEqual(expected);
  }
  await toy.setFinding(false);
  expect(await cropsOf(toy)).toEqual(['first 10', '2 210']);
  await toy.importBoxes(tableOf('image,x0,y0,x1,y1', '1-1-0.gif,205,0,400,200'));
  expect(await cropsOf(toy)).toEqual(['2 205']);
  expect((await toy.overview()).individuals).toBe(1);
});

test('a verdict on the only box stays on its animal when the finder sees the other, and through an undo', async () => {
  const { toy, photo, other } = await frameProject();
  await refind(toy, photo, one(RIGHT));
  await toy.judge([{ a: photo, b: other, verdict: 'same' }]);
  await refind(toy, photo, one(LEFT));
  expect(await cropsOf(toy)).toEqual(['first 210']);
  await refind(toy, photo, two(LEFT, span(215, 390)));
  expect(await cropsOf(toy)).toEqual(['first 215']);
  await toy.reverse('undo');
  expect(await cropsOf(toy)).toEqual(['first 10', '2 215']);
  await toy.reverse('redo');
  expect(await cropsOf(toy)).toEqual(['first 215']);
});

test('a photo that was judged with no box on record, as in older projects, is not cut in two', async () => {
  const { toy, photo, other } = await frameProject();
  await toy.judge([{ a: photo, b: other, verdict: 'same' }]);
  await refind(toy, photo, two(LEFT, RIGHT));
  const whole = [{ id: photo, box: span(10, 390) }];
  expect((await photoCalled(toy, '1-1-0')).crops).toEqual(whole);
  await toy.describePhotos([photo], { grades: { quality: 3 } });
  expect((await photoCalled(toy, '1-1-0')).crops).toEqual(whole);
});
