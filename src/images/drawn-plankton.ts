import { seededRandom } from '../math/random.ts';

type Pen = OffscreenCanvasRenderingContext2D;
/** Uniform between two values. */
type Vary = (least: number, most: number) => number;

const TURN = 2 * Math.PI;
const grey = (darkness: number) => `rgb(0 0 0 / ${darkness})`;

function repeat(count: number, draw: (share: number) => void): void {
  const times = Math.round(count);
  for (let i = 0; i < times; i++) draw(i / times);
}

function blob(pen: Pen, [x, y, length, width]: number[], darkness: number, outline = 0): void {
  pen.beginPath();
  pen.ellipse(x, y, length, width, 0, 0, TURN);
  pen.fillStyle = grey(darkness);
  pen.fill();
  pen.strokeStyle = grey(outline);
  pen.lineWidth = 0.035;
  pen.stroke();
}

/** A curved stroke from (x, y), heading at an angle and bending by another. */
function limb(pen: Pen, [x, y, heading, length, bend]: number[], width: number, darkness: number): void {
  const tip = (angle: number, reach: number) => [x + reach * Math.cos(angle), y + reach * Math.sin(angle)] as const;
  pen.beginPath();
  pen.moveTo(x, y);
  pen.quadraticCurveTo(...tip(heading, length / 2), ...tip(heading + bend, length));
  pen.lineWidth = width;
  pen.strokeStyle = grey(darkness);
  pen.stroke();
}

/** Each kind is drawn within a circle of radius 1. Counts fall off steeply, as in a real haul. */
const KINDS: { name: string; count: number; radius: number; draw: (pen: Pen, vary: Vary) => void }[] = [
  {
    name: 'copepod',
    count: 110,
    radius: 46,
    draw(pen, vary) {
      const sweep = vary(1.3, 2.1);
      blob(pen, [0.05, 0, vary(0.36, 0.46), vary(0.15, 0.22)], 0.75);
      limb(pen, [-0.3, 0, Math.PI, vary(0.3, 0.42), vary(-0.3, 0.3)], 0.09, 0.7);
      for (const side of [-1, 1]) {
        limb(pen, [0.38, 0, side * sweep, vary(0.65, 0.85), side * vary(0.1, 0.4)], 0.035, 0.6);
        limb(pen, [-0.62, 0, Math.PI + side * 0.35, vary(0.15, 0.3), 0], 0.025, 0.45);
      }
    },
  },
  {
    name: 'detritus',
    count: 90,
    radius: 36,
    draw(pen, vary) {
      const spread = vary(0.25, 0.55);
      const crumb = () => [vary(-0.65, 0.65), vary(-spread, spread), vary(0.04, 0.2), vary(0.04, 0.16)];
      repeat(vary(14, 40), () => blob(pen, crumb(), vary(0.15, 0.55)));
    },
  },
  {
    name: 'diatom-chain',
    count: 70,
    radius: 62,
    draw(pen, vary) {
      const cells = vary(6, 12);
      const bow = vary(-0.35, 0.35);
      const width = vary(0.04, 0.08);
      repeat(cells, (share) => {
        const x = 1.7 * share - 0.78;
        blob(pen, [x, bow * (x * x - 0.3), 0.75 / cells, width], vary(0.35, 0.6), 0.6);
      });
    },
  },
  {
    name: 'radiolarian',
    count: 60,
    radius: 42,
    draw(pen, vary) {
      const core = vary(0.14, 0.28);
      repeat(vary(9, 18), (share) =>
        limb(pen, [0, 0, TURN * share + vary(-0.1, 0.1), vary(0.55, 0.92), 0], 0.03, 0.55),
      );
      blob(pen, [0, 0, core, core], 0.85);
    },
  },
  {
    name: 'arrow-worm',
    count: 45,
    radius: 78,
    draw(pen, vary) {
      const bend = vary(-0.22, 0.22);
      limb(pen, [-0.85, 0, -bend, 1.7, bend], vary(0.08, 0.12), 0.25);
      limb(pen, [-0.85, 0, -bend, 1.7, bend], 0.02, 0.5);
      blob(pen, [0.85, 0, 0.07, 0.06], 0.75);
    },
  },
  {
    name: 'jelly',
    count: 35,
    radius: 66,
    draw(pen, vary) {
      const bell = vary(0.36, 0.5);
      blob(pen, [0.4, 0, vary(0.28, 0.4), bell], 0.12, 0.5);
      blob(pen, [0.4, 0, 0.1, 0.14], 0.55);
      repeat(vary(5, 10), (share) => {
        limb(
          pen,
          [0.18, 1.5 * bell * (share - 0.45), Math.PI + vary(-0.3, 0.3), vary(0.5, 1), vary(-0.4, 0.4)],
          0.02,
          0.4,
        );
      });
    },
  },
  {
    name: 'egg',
    count: 25,
    radius: 26,
    draw(pen, vary) {
      const yolk = vary(0.2, 0.42);
      blob(pen, [0, 0, 0.82, vary(0.72, 0.82)], 0.12, 0.8);
      blob(pen, [vary(-0.25, 0.25), vary(-0.25, 0.25), yolk, yolk], 0.7);
    },
  },
  {
    name: 'shrimp',
    count: 20,
    radius: 56,
    draw(pen, vary) {
      const curl = vary(0.2, 0.7);
      blob(pen, [0.25, 0, 0.3, vary(0.11, 0.16)], 0.65);
      blob(pen, [0.52, -0.06, 0.05, 0.05], 0.95);
      limb(pen, [0, 0, Math.PI, vary(0.7, 0.85), -curl], 0.14, 0.6);
      repeat(6, (share) => limb(pen, [0.45 * share, 0.1, vary(1, 1.6), vary(0.2, 0.35), -0.3], 0.02, 0.5));
      repeat(2, () => limb(pen, [0.5, 0, vary(-0.6, 0.2), vary(0.3, 0.45), 0.2], 0.02, 0.5));
    },
  },
  {
    name: 'pellet',
    count: 15,
    radius: 30,
    draw: (pen, vary) => limb(pen, [-0.7, 0, 0, 1.4, vary(-0.1, 0.1)], vary(0.2, 0.36), 0.85),
  },
  {
    name: 'tuft',
    count: 10,
    radius: 40,
    draw(pen, vary) {
      repeat(vary(22, 36), (share) => {
        limb(
          pen,
          [0, 0, (share < 0.5 ? 0 : Math.PI) + vary(-0.4, 0.4), vary(0.5, 0.92), vary(-0.15, 0.15)],
          0.025,
          0.45,
        );
      });
    },
  },
];

/** The sample: a few hundred made-up specimens, the same every time. */
export function drawPlankton(): Promise<{ name: string; file: Blob }[]> {
  const random = seededRandom(1);
  const vary: Vary = (least, most) => least + (most - least) * random();
  const specimens = KINDS.flatMap((kind) =>
    Array.from({ length: kind.count }, async (_, number) => {
      const radius = Math.round(kind.radius * vary(0.9, 1.7));
      const canvas = new OffscreenCanvas(2 * radius, 2 * radius);
      const pen = canvas.getContext('2d', { willReadFrequently: true })!;
      pen.fillStyle = 'white';
      pen.fillRect(0, 0, 2 * radius, 2 * radius);
      pen.setTransform(radius, 0, 0, radius, radius, radius);
      pen.rotate(vary(0, TURN));
      pen.scale(1, vary(0.7, 1));
      pen.lineCap = 'round';
      pen.globalAlpha = vary(0.65, 1);
      kind.draw(pen, vary);
      repeat(vary(0, 2), () => blob(pen, [vary(-0.6, 0.6), vary(-0.6, 0.6), 0.025, 0.02], 0.3));
      return { name: `drawn-${kind.name}-${number + 1}.png`, file: await canvas.convertToBlob() };
    }),
  );
  return Promise.all(specimens);
}
