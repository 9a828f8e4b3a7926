import { zipOf } from '../zips.ts';
import { button, embedded, heading, settled, start } from './harness.ts';

/** PNGs by path: `count` rings and `count` crosses on white, all slightly different, or else shaded `photos`. */
export async function shapes(page, count, { first = 0, photos = false } = {}) {
  const drawn = await page.evaluate(
    ([count, first, photos]) =>
      ['ring', 'cross'].flatMap((kind) =>
        Array.from({ length: count }, (_, i) => {
          const number = first + i;
          const canvas = Object.assign(document.createElement('canvas'), { width: 64, height: 64 });
          const pen = canvas.getContext('2d');
          const sky = pen.createLinearGradient(0, 0, 40, 64);
          sky.addColorStop(0, photos ? 'skyblue' : 'white');
          sky.addColorStop(1, photos ? 'darkgreen' : 'white');
          pen.fillStyle = sky;
          pen.fillRect(0, 0, 64, 64);
          const radius = 20 + ((number * 0.618) % 1) * 6;
          pen.translate(32, 32);
          pen.rotate(number);
          pen.lineWidth = 3 + ((number * 0.377) % 1);
          if (kind === 'ring') pen.ellipse(0, 0, radius, radius - 2, 0, 0, 7);
          else
            for (const [x, y] of [
              [radius, 0],
              [0, radius - 6],
            ])
              pen.rect(-x, -y, 2 * x, 2 * y);
          pen.stroke();
          return [`${kind}/${number}.png`, canvas.toDataURL().split(',')[1]];
        }),
      ),
    [count, first, photos],
  );
  return Object.fromEntries(drawn.map(([path, data]) => [path, Buffer.from(data, 'base64')]));
}

export async function shapesZip(page, count) {
  return { name: 'shapes.zip', mimeType: 'application/zip', buffer: await zipOf(await shapes(page, count)) };
}

/** From the first screen to the first cluster of a small project. */
export async function sortFew(page) {
  await start(page, 'sort', await shapesZip(page, 12));
  await embedded(page);
  await button(page, 'Find clusters').click();
  await heading(page, /belong together/).waitFor();
  await settled(page);
}
