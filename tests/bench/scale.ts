import { quantile, range } from 'd3-array';
import { stopwatchOn, timed } from './stopwatch.ts';

const APPROVALS = 25;
const PAGES = 75;
const UNDOS = 40;
const UNDO = 'Control+z';

/** Approves clusters, accepts two pages for each one that it refuses, and takes many of those back. */
async function sort({ page, call }, { stage, go, press, reopen }) {
  const growing = page.getByRole('heading', { name: /^Do these belong with/ });
  const clusterSeconds = (await stage('clustering', () => timed(() => call('cluster')))) / 1000;
  const approvals = await stage('validating', async () => {
    await go('validate', page.getByRole('heading', { name: /belong together/ }));
    return press(range(APPROVALS).map(() => 'a'));
  });
  await stage('learning', () => call('learned'));
  const pages = await stage('growing', async () => {
    await go('grow', growing);
    return press(range(PAGES).map((i) => (i % 3 === 2 ? 'j' : 'f')));
  });
  const undos = await stage('undoing', () => press(range(UNDOS).map(() => UNDO)));
  const ranks = [];
  await stage('ranking', async () => {
    await go('images', page.getByRole('button', { name: 'Map', exact: true }));
    for (const { id } of (await call('listClusters')).slice(-10)) {
      await call('rankAgain', id);
      ranks.push(await timed(() => call('growPage', id)));
    }
  });
  const openMs = await stage('opening', reopen);
  const decisions = [...approvals, ...pages];
  return {
    openMs,
    decisionP95Ms: quantile(decisions, 0.95),
    decisionMedianMs: quantile(decisions, 0.5),
    undoP95Ms: quantile(undos, 0.95),
    undoMs: Math.max(...undos),
    rankMs: Math.max(...ranks),
    clusterSeconds,
  };
}

async function panMap({ page }, { go, framesOf }) {
  const mapSeconds = (await go('images/map', page.getByRole('img').getByText('Unsorted'))) / 1000;
  const mapFrameP95Ms = await framesOf(async () => {
    await page.mouse.move(500, 400);
    await page.mouse.down();
    for (const x of [700, 400, 650]) await page.mouse.move(x, 380, { steps: 40 });
    await page.mouse.up();
  });
  return { mapSeconds, mapFrameP95Ms };
}

async function scroll(page) {
  await page.mouse.move(600, 400);
  for (let notch = 0; notch < 60; notch++) await page.mouse.wheel(0, 120);
  await page.evaluate('drawn()');
}

/** Opens the similarity tree, scrolls it, widens the choice to its root, and names a cluster. */
export async function nameClusters({ page }, { go, framesOf, press }) {
  const name = `Renamed ${Date.now()}`;
  const treeMs = await go('name', page.locator('div[data-node]').first());
  const treeFrameP95Ms = await framesOf(() => scroll(page));
  await press(['ArrowDown', ...range(20).map(() => 'ArrowLeft'), 'ArrowDown']);
  await page.locator('div[data-node] input').last().fill(name);
  const renameMs = await timed(async () => {
    await page.keyboard.press('Enter');
    await page.locator(`#names [value="${name}"]`).waitFor({ state: 'attached' });
    await page.evaluate('drawn()');
  });
  return { treeMs, treeFrameP95Ms, renameMs };
}

/** Opens the labels, scrolls them, and searches them. */
export async function browseLabels({ page }, { go, framesOf, press }) {
  const search = page.getByRole('searchbox', { name: 'Find a label' });
  const labelsMs = await go('labels', search);
  const labelsFrameP95Ms = await framesOf(() => scroll(page));
  await search.focus();
  await press([...'re']);
  return { labelsMs, labelsFrameP95Ms };
}

/** Everything that is timed, on a project that is open on its Images screen. */
export async function useProject(app) {
  const start = performance.now();
  const stopwatch = await stopwatchOn(app.page);
  const { stage, reopen, longestTasks } = stopwatch;
  const firstOpenMs = await stage('opening', reopen);
  const sorting = await sort(app, stopwatch);
  const times = {
    ...sorting,
    openMs: Math.max(firstOpenMs, sorting.openMs),
    ...(await stage('map', () => panMap(app, stopwatch))),
    ...(await stage('tree', () => nameClusters(app, stopwatch))),
    ...(await stage('labels', () => browseLabels(app, stopwatch))),
    exportSeconds: (await stage('exporting', () => timed(() => app.call('exportLabels')))) / 1000,
  };
  return {
    seconds: (performance.now() - start) / 1000,
    sorted: (await app.call('overview')).sorted,
    ...times,
    longestTaskMs: Math.max(...Object.values(longestTasks)),
    longestTasks,
  };
}

export async function scale(app, { objects, decisions, labels }) {
  const setupMs = await timed(async () => {
    await app.call('generateObjects', objects);
    if (decisions > 0) await app.call('generateDecisions', decisions, labels);
  });
  console.error(`generating: ${(setupMs / 1000).toFixed(1)} s`);
  return { objects, setupSeconds: setupMs / 1000, ...(await useProject(app)) };
}
