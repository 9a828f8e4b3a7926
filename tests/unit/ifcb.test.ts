import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { volumeAnalysed } from '../../src/formats/ifcb-volume.ts';
import { readAdc } from '../../src/formats/ifcb.ts';
import { toyImage, toyProject } from './toy-project.ts';

const NEW = 'D20130526T095207_IFCB013';
const OLD = 'IFCB5_2012_028_081515';

const adc = (before, rows) => rows.map((row) => `${'0,'.repeat(before)}${row},0`).join('\r\n');
const newRow = ({ run, inhibit, clock = run, roi = '0,0,0' }) =>
  `1,${clock},${'0,'.repeat(13)}${roi},0,0,0,0,${run},${inhibit}\n`;
const oldRow = ({ trigger, open = 0, grab = 1, roi = '0,0,0,0,0' }) =>
  `${trigger},0,0,0,0,0,0,${open},${grab},${roi},0,\n`;
const header = (run, inhibit) => `runTime: ${run}\ninhibitTime: ${inhibit}\n`;
const dropped = async (files) => (await toyProject()).drop(files);

test.each([
  [NEW, 15],
  [OLD, 11],
])(
  'in the bin %s, empty rows use up a number, and a cut costs its image and the concentration',
  async (stem, before) => {
    const toy = await dropped({
      [`${stem}.adc`]: adc(before, ['0,0,0', '3,2,1', '0,0,0', '1,2,7', '4,4,9']),
      [`${stem}.roi`]: Uint8Array.of(99, 1, 2, 3, 4, 5, 6, 7, 8, 9),
      [`${stem}.hdr`]: header(1260, 60),
    });
    expect((await toy.rows()).map(([id]) => id)).toEqual([`${stem}_00002`, `${stem}_00004`]);
    expect(decode(await toy.project.images.bytes(0))).toMatchObject({
      width: 3,
      height: 2,
      data: Uint8Array.of(1, 2, 3, 4, 5, 6),
    });
    expect((await toy.importReport()).skipped).toMatchObject([
      { path: `${stem}.roi`, reason: 'The .roi file is cut short, so this sample gives no concentration' },
      { path: `${stem}_00005.png`, reason: 'The .roi file is cut short' },
    ]);
    expect(await toy.previewCounts()).toMatchObject({
      rows: [{ sample: stem, count: 2, concentration: NaN }],
      notes: [`${stem} has no concentration. The .roi file is cut short.`],
    });
  },
);

/** A row every 100 s up to 1,200 s, each inhibited for 2 s. A second of looking is 1/240 mL. */
const steady = Array.from({ length: 12 }, (_, i) => ({ run: 100 * (i + 1), inhibit: 2 * (i + 1) }));

test.each([
  ['a header within 2% stands', header(1220, 24.4), steady, 1220 - 24.4],
  ['each time is judged alone', header(1230, 24.4), steady, 1200 - 24.4],
  ['a header that is far off gives way', header(7.5, 1.5), steady, 1200 - 24],
  ['the ADC does without a header', '', steady, 1200 - 24],
  ['an ADC without times leaves the header', header(600, 60), steady.map(() => ({ run: 0, inhibit: 0 })), 540],
  ['a corrupt last row is repaired', '', steady.with(-1, { clock: 1200, run: 9e5, inhibit: 7e4 }), 1200 - 24],
  ['large steps throughout are real', '', steady.map(({ run }) => ({ run, inhibit: run / 5 })), 1200 - 240],
  [
    'times left from the run before are taken off',
    '',
    steady.map(({ run, inhibit }) => ({ clock: run, run: run + 500, inhibit: inhibit + 30 })),
    1200 - (54 - 34 - 2 * 2),
  ],
])('new-style volume: %s', (_, hdr, rows, seconds) => {
  expect(volumeAnalysed(readAdc(NEW, rows.map(newRow).join('')), hdr)).toBeCloseTo(seconds / 240, 9);
});

test.each([
  [OLD, 0.073],
  ['IFCB5_2015_152_000000', 0.05],
])('old-style volume of %s counts a trigger once, and crosses midnight', (stem, least) => {
  const rows = [
    { trigger: 1, grab: 10 },
    { trigger: 2, open: 12, grab: 20 },
    { trigger: 2, open: 12, grab: 20 },
    { trigger: 3, open: 20.01, grab: 50 - 86_400 },
  ];
  expect(volumeAnalysed(readAdc(stem, rows.map(oldRow).join('')), '')).toBeCloseTo((50 - 2 - 2 * least) / 240, 9);
});

const ROWS = [1, 2, 3].map((n) => newRow({ run: 400 * n, inhibit: 80 * n, roi: `4,4,${16 * (n - 1)}` }));
const bin = (text) => ({
  [`${NEW}.adc`]: text,
  [`${NEW}.roi`]: Uint8Array.from({ length: 48 }, (_, i) => i),
  [`${NEW}.hdr`]: header(7.5, 1.5),
});

test.each([
  ['cut between rows', ROWS[0] + ROWS[1]],
  ['cut within a start byte', ROWS[0] + ROWS[1] + ROWS[2].slice(0, ROWS[2].indexOf(',32,') + 2)],
  ['without its middle row', ROWS[0] + ROWS[2]],
  ['with a garbled row', `${ROWS[0]}###\n${ROWS[2]}`],
])('an .adc file %s gives no concentration until the whole bin is dropped', async (_, text) => {
  const toy = await dropped(bin(text));
  expect((await toy.previewCounts()).rows).toMatchObject([{ count: 2, concentration: NaN }]);
  expect((await toy.importReport()).skipped[0].reason).toMatch(/^The \.adc file .* gives no concentration$/);
  await toy.drop(bin(ROWS.join('')));
  // Three objects in 4 mL.
  expect(await toy.previewCounts()).toMatchObject({ rows: [{ concentration: expect.closeTo(750_000) }], notes: [] });
  expect((await toy.importReport()).skipped.map(({ path }) => path)).not.toContain(`${NEW}.roi`);
});

const HALVES = {
  [`${OLD}.adc`]: [
    { trigger: 1, roi: '10,20,6,5,0' },
    { trigger: 1, roi: '13,22,6,5,30' },
    // These overlap by only 2 pixels, and the last has a trigger of its own.
    { trigger: 2, roi: '0,0,6,5,60' },
    { trigger: 2, roi: '4,0,6,5,90' },
    { trigger: 3, roi: '4,0,6,5,120', grab: 240.219 },
  ]
    .map(oldRow)
    .join(''),
  [`${OLD}.roi`]: Uint8Array.from({ length: 150 }, (_, i) => 40 * (1 + Math.floor(i / 30))),
};

test('overlapping halves of one trigger are one object, with the gaps filled from around them', async () => {
  const toy = await dropped(HALVES);
  expect((await toy.rows()).map(([id]) => Number(id.slice(-5)))).toEqual([1, 3, 4, 5]);
  const { width, data } = decode(await toy.project.images.bytes(0));
  expect(width).toBe(9);
  // Five pixels of each half border on the gaps.
  // prettier-ignore
  expect([...data]).toEqual([
    40, 40, 40, 40, 40, 40, 60, 60, 60,
    40, 40, 40, 40, 40, 40, 60, 60, 60,
    40, 40, 40, 80, 80, 80, 80, 80, 80,
    40, 40, 40, 80, 80, 80, 80, 80, 80,
    40, 40, 40, 80, 80, 80, 80, 80, 80,
    60, 60, 60, 80, 80, 80, 80, 80, 80,
    60, 60, 60, 80, 80, 80, 80, 80, 80,
  ]);
});

test('a bin that was imported unstitched and with a wrong volume is put right by dropping it again', async () => {
  const ids = [1, 2, 3, 4, 5].map((number) => `${OLD}_0000${number}`);
  const toy = await dropped({
    ...Object.fromEntries(ids.map((id, i) => [`${id}.png`, toyImage(0, i)])),
    'old.csv': ['object_id,path,sample_id,sample_volume_ml', ...ids.map((id) => `${id},${id}.png,${OLD},9`)].join('\n'),
  });
  expect((await toy.previewCounts()).notes).toEqual([expect.stringContaining('Drop its IFCB bin again')]);
  await toy.drop(HALVES);
  // Four objects in 1 mL.
  expect(await toy.previewCounts()).toMatchObject({
    rows: [{ count: 4, concentration: expect.closeTo(4e6) }],
    notes: [expect.stringContaining('second halves')],
  });
});
