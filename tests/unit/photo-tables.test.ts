import { expect, test } from 'vitest';
import { readCatalogue } from '../../src/formats/catalogue-table.ts';
import { readTruth } from '../../src/formats/photo-tables.ts';

const table = (content) => ({ path: 'table.csv', blob: new Blob([content]) });
const read = async (text) =>
  (await readCatalogue(table(text))).rows.map(({ name, box, problem }) => problem ?? [name, ...Object.values(box)]);

test.each([
  ['clean', 'image,x0,y0,x1,y1,rotate\né.jpg,1.5,2,1050,40,0\n'],
  [
    'with a mark, a title, empty rows and Windows line ends',
    '\uFEFFBoxes, 2014\r\n\r\nImage,X0,Y0,X1,Y1\r\n,,,,\r\n é.jpg ,1.5,2,1050,40\r\n\r\n',
  ],
  ['with semicolons and decimal commas', 'sep=;\nimage;x0;y0;x1;y1;rotate\né.jpg;1,5;2;1.050;40;\n'],
  [
    'with tabs, other names and another order',
    'note\tBottom (px)\tright\ttop\tleft\tFile name\nx\t40\t1 050\t2\t1.5\té.jpg',
  ],
  ['with thousands commas and a decomposed name', 'image,x0,y0,x1,y1\n"e\u0301.jpg",1.5,2,"1,050",40'],
])('boxes saved %s', async (_, text) => expect(await read(text)).toEqual([['é.jpg', 1.5, 2, 1050, 40, 0]]));

test('a row that is wrong or ambiguous says why, and costs only itself', async () => {
  expect(await read('image;x0;y0;x1;y1\na;0;0;1,050;40\nb;0;0;wide;40\nc;50;0;20;40\nd;0;0;;40\ne;0;0;20;40')).toEqual([
    expect.stringMatching(/“1,050” could have a decimal or a thousands separator/),
    '“wide” is not a number',
    expect.stringMatching(/must be larger/),
    '“” is not a number',
    ['e', 0, 0, 20, 40, 0],
  ]);
});

test('a quarter turn covers the pixels that the table names', async () => {
  expect(await read('image,x0,y0,x1,y1,rotate\na,100,0,200,300,90')).toEqual([['a', 0, 100, 300, 200, 90]]);
});

test.each([
  [Buffer.from('image,individual\né.jpg,a', 'latin1'), /not UTF-8/],
  ['image,colour\na,b', /columns image, individual/],
  ['image,individual\n"a.jpg,b\nc.jpg,d', /Row 2 .* never closed/],
  ['image,individual\na.jpg,Smith, Jr', /Row 2 .* more cells/],
])('a table that cannot be read names the cause (%#)', (content, cause) =>
  expect(readTruth(table(content))).rejects.toThrow(cause),
);

test('ids stay text', async () => {
  expect(await readTruth(table('Image,Id\n1.jpg,007\n2.jpg,\n3.jpg,new_whale\n'))).toEqual([
    { line: 2, image: '1.jpg', individual: '007' },
  ]);
});
