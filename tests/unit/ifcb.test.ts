import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { toyProject } from './toy-project.ts';

const adc = (before, rows) => rows.map((row) => `${'0,'.repeat(before)}${row},0`).join('\r\n');

test.each([
  ['D20130526T095207_IFCB013', 15],
  ['IFCB5_2012_028_081515', 11],
])(
  'in the bin %s, empty rows use up a number, offsets are trusted, and a cut costs only its image',
  async (stem, before) => {
    const toy = await (
      await toyProject()
    ).drop({
      [`${stem}.adc`]: adc(before, ['0,0,0', '3,2,1', '0,0,0', '1,2,7', '4,4,9']),
      [`${stem}.roi`]: Uint8Array.of(99, 1, 2, 3, 4, 5, 6, 7, 8, 9),
      [`${stem}.hdr`]: 'runTime: 1260\ninhibitTime: 60\n',
    });
    expect((await toy.rows()).map(([id]) => id)).toEqual([`${stem}_00002`, `${stem}_00004`]);
    expect(decode(await toy.project.images.bytes(0))).toMatchObject({
      width: 3,
      height: 2,
      data: Uint8Array.of(1, 2, 3, 4, 5, 6),
    });
    expect((await toy.importReport()).skipped).toMatchObject([
      { path: `${stem}_00005.png`, reason: 'The .roi file is cut short' },
    ]);
    // Twenty minutes at 0.25 mL a minute, so two objects in 5 mL.
    expect((await toy.previewCounts()).rows).toMatchObject([
      { sample: stem, count: 2, concentration: expect.closeTo(400_000) },
    ]);
  },
);
