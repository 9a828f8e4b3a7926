import { quantile } from 'd3-array';

const DECISIONS = 100;

/** Runs in the page, before the app. */
function instrument() {
  window.longestTask = 0;
  new PerformanceObserver((list) => {
    for (const { duration } of list.getEntries()) window.longestTask = Math.max(window.longestTask, duration);
  }).observe({ type: 'longtask' });

  const frame = () => new Promise(requestAnimationFrame);
  /** Resolves at the first frame that has nothing left to save and every image in place. */
  window.drawn = async () => {
    const isDrawn = (tiles) => tiles.length > 0 && tiles.every((tile) => tile.querySelector('img')?.complete);
    do await frame();
    while (document.querySelector('[aria-busy=true]') || !isDrawn([...document.querySelectorAll('[data-image]')]));
    return performance.now();
  };
  addEventListener('keydown', ({ timeStamp }) => (window.answered = window.drawn().then((now) => now - timeStamp)));
}

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The slowest frame in twenty, while the map is dragged about. */
async function panMap(page) {
  await page.evaluate(
    `window.frameTimes = []; (function next(now) { frameTimes.push(now); requestAnimationFrame(next); })(performance.now())`,
  );
  await page.mouse.move(500, 400);
  await page.mouse.down();
  for (const x of [700, 400, 650]) await page.mouse.move(x, 380, { steps: 40 });
  await page.mouse.up();
  return quantile(await page.evaluate('frameTimes.slice(2).map((time, i) => time - frameTimes[i + 1])'), 0.95);
}

export async function scale({ page, call }, { objects, decisions: earlierDecisions }) {
  await call('generateObjects', objects);
  if (earlierDecisions > 0) await call('generateDecisions', earlierDecisions);
  const start = performance.now();
  const go = (step) =>
    page.evaluate((step) => void (location.hash = `${location.hash.split('/', 3).join('/')}/${step}`), step);
  // The TypeScript loader wraps named functions in a helper that the page lacks.
  await page.addInitScript(`((__name) => (${instrument})())((named) => named)`);
  async function reopen() {
    const longest = await page.evaluate('window.longestTask ?? 0');
    await page.reload();
    await page.evaluate(
      `longestTask = Math.max(longestTask, ${longest}); window.commands = baleen.benchmarkCommandsOf(location.hash.split('/')[2]); 0`,
    );
    return page.evaluate('drawn()');
  }

  const openings = [await reopen()];
  const clusterSeconds = (await timed(() => call('cluster'))) / 1000;

  // A quarter of the keys approve a cluster. The others accept two pages for each one that they refuse.
  const decisions = [];
  async function pressAll(step, count, keyAt) {
    await go(step);
    await page.getByRole('heading', { name: step === 'grow' ? /^Do these belong with/ : /belong together/ }).waitFor();
    await page.evaluate('drawn()');
    for (let i = 0; i < count; i++) {
      await page.keyboard.press(keyAt(i));
      decisions.push(await page.evaluate('answered'));
      // Nobody judges a page faster than this.
      await page.waitForTimeout(100);
    }
  }
  await pressAll('validate', DECISIONS / 4, () => 'a');
  await call('learned');
  await pressAll('grow', DECISIONS * 0.75, (i) => (i % 3 === 2 ? 'j' : 'f'));
  await go('images');
  const undos = [];
  for (let i = 0; i < 10; i++) undos.push(await timed(() => call('reverse', 'undo')));
  const ranks = [];
  for (const { id } of (await call('listClusters')).slice(-10)) {
    await call('rankAgain', id);
    ranks.push(await timed(() => call('growPage', id)));
  }
  openings.push(await reopen());

  const mapSeconds =
    (await timed(() => go('images/map').then(() => page.getByRole('img').getByText('Unsorted').waitFor()))) / 1000;
  const mapFrameP95Ms = await panMap(page);
  const exportSeconds = (await timed(() => call('exportLabels'))) / 1000;
  return {
    seconds: (performance.now() - start) / 1000,
    objects,
    sorted: (await call('overview')).sorted,
    openMs: Math.max(...openings),
    decisionP95Ms: quantile(decisions, 0.95),
    decisionMedianMs: quantile(decisions, 0.5),
    undoMs: Math.max(...undos),
    rankMs: Math.max(...ranks),
    clusterSeconds,
    mapSeconds,
    mapFrameP95Ms,
    exportSeconds,
    longestTaskMs: await page.evaluate('longestTask'),
  };
}
