import { quantile } from 'd3-array';

/** Runs in the page, before the app. */
function instrument() {
  window.longestTask = 0;
  new PerformanceObserver((list) => {
    for (const { duration } of list.getEntries()) window.longestTask = Math.max(window.longestTask, duration);
  }).observe({ type: 'longtask' });

  const frame = () => new Promise(requestAnimationFrame);
  // A screen with no grid has rows of examples.
  const tilesOnScreen = () => [
    ...document.querySelectorAll(document.querySelector('[data-image]') ? '[data-image]' : '.examples > span'),
  ];
  const isDrawn = (tiles) => tiles.length > 0 && tiles.every((tile) => tile.querySelector('img')?.complete);
  /** Resolves at the first frame that has nothing left to save and every image in place. */
  window.drawn = async () => {
    do await frame();
    while (document.querySelector('[aria-busy=true]') || !isDrawn(tilesOnScreen()));
    return performance.now();
  };
  addEventListener('keydown', ({ key, timeStamp }) => {
    if (key !== 'Control') window.answered = window.drawn().then((now) => now - timeStamp);
  });
}

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Uses the open project as a person would, and says how long they waited, in milliseconds. */
export async function stopwatchOn(page) {
  // The TypeScript loader wraps named functions in a helper that the page lacks.
  await page.addInitScript(`((__name) => (${instrument})())((named) => named)`);
  const longestTasks = {};

  return {
    /** The main thread's longest task in each stage. Browsers report none under 50 ms. */
    longestTasks,

    async stage(name, work) {
      const start = performance.now();
      const result = await work();
      const longest = await page.evaluate('[window.longestTask ?? 0, (window.longestTask = 0)][0]');
      longestTasks[name] = Math.max(longestTasks[name] ?? 0, longest);
      console.error(`${name}: ${((performance.now() - start) / 1000).toFixed(1)} s`);
      return result;
    },

    async reopen() {
      await page.reload();
      await page.evaluate(`void (window.commands = baleen.benchmarkCommandsOf(location.hash.split('/')[2]))`);
      return page.evaluate('drawn()');
    },

    /** Goes to a screen, and waits for something that only it shows. */
    go: (step, landmark) =>
      timed(async () => {
        await page.evaluate((step) => void (location.hash = `${location.hash.split('/', 3).join('/')}/${step}`), step);
        await landmark.waitFor();
        if (step !== 'images/map') await page.evaluate('drawn()');
      }),

    async press(keys) {
      const times = [];
      for (const key of keys) {
        await page.keyboard.press(key);
        times.push(await page.evaluate('answered'));
        // Nobody judges a page faster than this.
        await page.waitForTimeout(100);
      }
      return times;
    },

    /** The slowest frame in twenty during a movement. */
    async framesOf(move) {
      await page.evaluate(`{
        const times = (window.frameTimes = []);
        (function next(now) { times.push(now); if (window.frameTimes === times) requestAnimationFrame(next); })(0);
      }`);
      await move();
      const times = await page.evaluate('[frameTimes, (frameTimes = undefined)][0]');
      return quantile(
        times.slice(2).map((time, i) => time - times[i + 1]),
        0.95,
      );
    },
  };
}
