// Draws the review.csv of `bench match --truth` for the docs: npx tsx tests/bench/plot-review.ts review.csv > docs/review.svg
import { readFileSync } from 'node:fs';
import { scaleLinear } from 'd3-scale';
import { line } from 'd3-shape';
import Papa from 'papaparse';

const points = Papa.parse(readFileSync(process.argv[2], 'utf8'), { dynamicTyping: true }).data.slice(1);
const [x, y] = [scaleLinear([0, points.at(-1)[0]], [64, 580]), scaleLinear([0, 1], [250, 16])];
const curve = line(
  ([verdicts]) => x(verdicts),
  ([, found]) => y(found),
).digits(1);
const across = x.ticks(4).map((tick) => `<text x="${x(tick)}" y="268">${tick.toLocaleString('en')}</text>`);
const up = y
  .ticks(5)
  .map(
    (tick) =>
      `<path d="M64 ${y(tick)}H580" stroke="#d5dddd"/><text x="44" y="${y(tick) + 4}">${Math.round(100 * tick)}%</text>`,
  );

console.log(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 610 300" width="610" font-family="sans-serif" font-size="12" text-anchor="middle">
<rect width="610" height="300" fill="white"/>
${[...across, ...up].join('\n')}
<text x="322" y="290">verdicts</text><text transform="translate(16 133) rotate(-90)">true pairs found</text>
<path d="${curve(points)}" fill="none" stroke="#0b6470" stroke-width="2"/>
</svg>`);
