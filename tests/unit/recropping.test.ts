import { expect, test } from 'vitest';
import { boundProject, tableOf } from './bound-project.ts';
import { drawingMachine, photos } from './toy-whales.ts';

const box = (x0, x1) => ({ box: { x0, y0: 10, x1, y1: 190, rotate: 0 } });
const idsByBox = async (toy) => (await toy.rows()).filter(([image]) => image).map((row) => `${row[4]}:${row[1]}`);

test('a crop that is removed and drawn again keeps its individual, and its neighbour does not take it', async () => {
  const toy = await (await boundProject('match', drawingMachine)).drop(photos('1-1-0'));
  await toy.setCrops(0, [box(0, 200)]);
  await toy.importCatalogue(tableOf('image,individual,name', '1-1-0.gif,MN0300,Notch'));
  await toy.setCrops(0, [box(10, 210)]);
  expect(await idsByBox(toy)).toEqual(['10:MN0300']);

  await toy.setCrops(0, [box(180, 400)]);
  expect(await idsByBox(toy)).toEqual(['180:']);
  expect((await toy.listCatalogue()).individuals).toMatchObject([{ id: 'MN0300', name: 'Notch', crops: [] }]);

  await toy.setCrops(0, [box(180, 400), box(20, 190)]);
  expect(await idsByBox(toy)).toEqual(['20:MN0300', '180:']);
});
