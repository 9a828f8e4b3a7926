import { seededRandom } from '../math/random.ts';

type Pen = OffscreenCanvasRenderingContext2D;
type Vary = (least: number, most: number) => number;

const WIDTH = 900;
const HEIGHT = 480;
/** How many photos each whale has. As at sea, many are seen only once. */
const SIGHTINGS = [4, 3, 3, 3, 2, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1];

function varying(seed: number): Vary {
  const random = seededRandom(seed);
  return (least, most) => least + (most - least) * random();
}

function spot(pen: Pen, [x, y, across, down, turn]: number[], colour: string): void {
  pen.beginPath();
  pen.ellipse(x, y, across, down, turn, 0, 2 * Math.PI);
  pen.fillStyle = colour;
  pen.fill();
}

function drawSea(pen: Pen, vary: Vary): void {
  const hue = vary(195, 220);
  const sea = pen.createLinearGradient(0, 0, 0, HEIGHT);
  sea.addColorStop(0, `hsl(${hue} 35% ${vary(55, 75)}%)`);
  sea.addColorStop(1, `hsl(${hue} 45% ${vary(25, 40)}%)`);
  pen.fillStyle = sea;
  pen.fillRect(0, 0, WIDTH, HEIGHT);
  for (let wave = 0; wave < 900; wave++) {
    const y = vary(0, HEIGHT);
    const size = 1 + (3 * y) / HEIGHT;
    spot(
      pen,
      [vary(0, WIDTH), y, size * vary(4, 16), size * vary(0.4, 1.2), vary(-0.1, 0.1)],
      `hsl(${hue} 35% ${vary(15, 90)}% / 0.25)`,
    );
  }
}

/** A fluke 800 wide, with its notch near the origin. The same seed gives the same whale. */
function drawFluke(pen: Pen, vary: Vary): void {
  const outline = new Path2D();
  const tip = vary(-150, -100);
  const notch = vary(-50, -25);
  for (const side of [-1, 1]) {
    outline.moveTo(-side, notch);
    for (let x = 25; x < 400; x += vary(8, 16)) {
      outline.lineTo(side * x, notch - 38 + (tip - notch + 38) * (x / 400) ** 2.5 + vary(-4, 4));
    }
    outline.lineTo(side * 400, tip);
    outline.bezierCurveTo(side * 370, 60, side * 190, 95, side * 62, 135);
    outline.quadraticCurveTo(side * 42, 190, side * 58, 330);
    outline.lineTo(-side, 330);
  }
  pen.clip(outline);
  pen.fillStyle = '#1d2226';
  pen.fill(outline);

  const white = vary(0.25, 1);
  for (let blotch = 0; blotch < 60 * white; blotch++) {
    const x = Math.sign(vary(-1, 1)) * vary(330 - 240 * white, 330);
    spot(
      pen,
      [x, vary(-70, 50) - Math.abs(x) / 10, vary(14, 48), vary(10, 30), vary(0, 3)],
      `hsl(45 15% ${vary(78, 92)}% / 0.85)`,
    );
  }
  pen.lineCap = 'round';
  for (let mark = 0; mark < 110; mark++) {
    const x = vary(-380, 380);
    const y = vary(-120, 130);
    const size = vary(1.5, 7);
    pen.strokeStyle = vary(0, 1) < 0.55 ? '#16191c' : '#dcdcd4';
    pen.lineWidth = vary(1.2, 3.5);
    if (mark % 3 > 0) spot(pen, [x, y, size, size * vary(0.5, 1), vary(0, 3)], pen.strokeStyle);
    else pen.stroke(new Path2D(`M${x} ${y}q${vary(-20, 20)} ${vary(-20, 20)} ${vary(-40, 40)} ${vary(-35, 35)}`));
  }
}

/** The sample: made-up whales, each seen from other angles and in other light, the same every time. */
export function drawFlukes(): Promise<{ name: string; file: Blob }[]> {
  const vary = varying(0);
  const photos = SIGHTINGS.flatMap((count, whale) =>
    Array.from({ length: count }, () => ({ whale, order: vary(0, 1) })),
  );
  photos.sort((a, b) => a.order - b.order);
  return Promise.all(
    photos.map(async ({ whale }, number) => {
      const canvas = new OffscreenCanvas(WIDTH, HEIGHT);
      const pen = canvas.getContext('2d', { willReadFrequently: true })!;
      drawSea(pen, vary);
      pen.save();
      pen.translate(WIDTH / 2 + vary(-25, 25), HEIGHT / 2 + vary(-15, 15));
      pen.rotate(vary(-0.18, 0.18));
      pen.transform(vary(0.7, 1.02), 0, vary(-0.2, 0.2), vary(0.85, 1.1), 0, 0);
      drawFluke(pen, varying(100 + whale));
      pen.restore();
      pen.fillStyle = `hsl(${vary(30, 220)} 30% ${vary(10, 90)}% / ${vary(0, 0.3)})`;
      pen.fillRect(0, 0, WIDTH, HEIGHT);
      const name = `drawn-${String(number + 1).padStart(2, '0')}${String.fromCharCode(97 + whale)}.jpg`;
      return { name, file: await canvas.convertToBlob({ type: 'image/jpeg', quality: 0.8 }) };
    }),
  );
}
