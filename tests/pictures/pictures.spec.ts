// Makes the manual's pictures from the two drawn samples: `npm run pictures`, or with `-- -g Match` for one table.
// Each entry is a picture's name and the steps that lead to it from the picture before.
import {
  ask,
  button,
  embedded,
  expect,
  exportedRows,
  goTo,
  heading,
  press,
  settled,
  step,
  test,
} from '../e2e/harness.ts';
import { cruiseTable } from '../e2e/cruise.ts';
import { shownPair, whaleOf } from '../e2e/flukes.ts';
import { sorter } from '../e2e/sorter.ts';
import { takePicture } from './camera.ts';

test.use({ viewport: { width: 1200, height: 750 } });
test.setTimeout(600_000);

const kindOf = (path) => path.match(/^drawn-(.*)-\d+\.png$/)[1];

async function confirmPairs(page, pairs) {
  for (let pair = 0; pair < pairs; pair++) {
    await heading(page, 'Same whale?').waitFor();
    await settled(page);
    const [first, second] = await shownPair(page);
    await press(page, whaleOf(first) === whaleOf(second) ? 's' : 'd');
    if (await heading(page, 'Merge these two individuals?').isVisible()) await press(page, 's');
  }
}

const SORT = {
  async 'first-screen'(page) {
    await page.getByText('Ready to work offline').waitFor();
  },
  async 'sort-images'(page) {
    await button(page, 'Try a sample: drawn plankton').click();
    await heading(page, '480 images').waitFor();
    await embedded(page);
  },
  async 'sort-validate'(page) {
    await button(page, 'Find clusters').click();
    await sorter(page, kindOf).validate(2);
  },
  async 'sort-grow'(page) {
    await sorter(page, kindOf).validate();
    await ask(page, 'learned');
    await step(page, 'Grow');
    await heading(page, /belong with/).waitFor();
  },
  async 'sort-cluster'(page) {
    await sorter(page, kindOf).grow(7);
    await step(page, 'Cluster');
    await button(page, 'Suggest labels').waitFor();
  },
  async 'sort-map'(page) {
    await step(page, 'Images');
    await button(page, 'Map').click();
    await page.getByRole('img', { name: 'Map of the images' }).getByText('Unsorted').waitFor({ timeout: 120_000 });
  },
  async 'sort-labels'(page) {
    await step(page, 'Tree');
    await page
      .getByRole('link', { name: /validated/ })
      .locator('img')
      .first()
      .waitFor();
  },
  async 'sort-name'(page) {
    await step(page, 'Name');
    await page.locator('.tree img').first().waitFor();
  },
  async 'sort-export'(page) {
    await step(page, 'Export');
    await page.getByRole('img', { name: 'sorted against clicks' }).waitFor();
  },
  async backup(page) {
    await button(page, 'Back up').click();
    await button(page, 'Back up everything').waitFor();
  },
};

const MATCH = {
  async 'match-photos'(page) {
    await button(page, 'Try a sample: drawn flukes').click();
    await heading(page, '31 photos').waitFor();
    await expect.poll(async () => (await ask(page, 'overview')).proposed, { timeout: 300_000 }).toBe(31);
    await ask(page, 'finished', 'import', 'find', 'crop');
  },
  async 'match-crop'(page) {
    await page.getByRole('listbox').getByRole('option').first().click();
    await button(page, 'Remove crop').waitFor();
  },
  async 'match-review'(page) {
    await press(page, 'Escape');
    await button(page, 'Go on to matching').click();
    await button(page, 'Find matches').click();
    await expect(page).toHaveURL(/review$/);
    await ask(page, 'finished', 'match');
    await confirmPairs(page, 3);
    await press(page, 'm');
  },
  async 'match-grid'(page) {
    await press(page, 'g');
    await page.getByRole('checkbox').first().waitFor();
  },
  async 'match-identify'(page) {
    await step(page, 'Who is this?');
    await button(page, 'New animal').waitFor({ timeout: 120_000 });
  },
  async 'match-catalogue'(page) {
    await step(page, 'Review');
    await confirmPairs(page, 12);
    await step(page, 'Catalogue');
    await page.getByRole('link', { name: /^Individual 1 / }).click();
    await page.getByLabel('Name', { exact: true }).fill('Notch');
    await press(page, 'Enter');
    await step(page, 'Catalogue');
  },
  async 'match-individual'(page) {
    await page.getByRole('link', { name: /Notch/ }).click();
    await page.getByLabel('Name', { exact: true }).waitFor();
  },
  async 'match-results'(page) {
    const photos = await ask(page, 'listPhotos');
    const rows = photos.map(({ path }, i) => `${path},${2021 + (i % 4)}-08-${10 + (i % 17)}`);
    const table = { name: 'dates.csv', mimeType: 'text/csv', buffer: Buffer.from(['image,date', ...rows].join('\n')) };
    await step(page, 'Photos');
    await page.setInputFiles('input[name=files]', table);
    await page.getByRole('dialog').locator('button.primary').click();
    await expect.poll(async () => (await ask(page, 'usualOccasions')).length).toBe(4);
    await step(page, 'Results');
    await page.getByRole('img', { name: 'Discovery curve' }).waitFor();
  },
};

const LINEAGES = {
  copepod: 'living>Metazoa>Crustacea>Copepoda',
  shrimp: 'living>Metazoa>Crustacea>Decapoda',
  'arrow-worm': 'living>Metazoa>Chaetognatha',
  jelly: 'living>Metazoa>Cnidaria',
  radiolarian: 'living>Harosa>Radiolaria',
  'diatom-chain': 'living>Harosa>Bacillariophyceae',
  egg: 'living>other>egg',
};
const csv = (name, text) => ({ name, mimeType: 'text/csv', buffer: Buffer.from(text) });

const CRUISE = {
  async 'cruise-counts'(page) {
    await button(page, 'Try a sample: drawn plankton').click();
    await heading(page, '480 images').waitFor();
    await embedded(page);
    const paths = (await exportedRows(page)).map((row) => row.object_id);
    await step(page, 'Images');
    const table = cruiseTable(paths, (path) => LINEAGES[kindOf(path)] ?? 'not-living>detritus');
    await page.setInputFiles('input[name=files]', csv('ecotaxa_cruise.tsv', table));
    await page.getByRole('dialog').locator('button.primary').click();
    await expect.poll(async () => (await ask(page, 'overview')).sorted).toBe(480);
    await goTo(page, 'export/counts');
    await page.getByText('The formula for your ZooScan').waitFor();
  },
  async 'cruise-results'(page) {
    await step(page, 'Summary');
    await page.getByLabel('Living only').check();
    await page.getByText('12 samples, living only').first().waitFor();
  },
  async 'cruise-profile'(page) {
    await page.getByLabel('The curves show').selectOption({ index: 1 });
    await page.getByLabel('The curves show').evaluate((list) => list.scrollIntoView());
  },
  async 'cruise-archive'(page) {
    await goTo(page, 'export/archive');
    const answer =
      'ScientificName,AphiaID,Match type\nCopepoda,1080,exact\nDecapoda,1130,exact\nChaetognatha,2081,exact\nCnidaria,1267,exact';
    await page.setInputFiles('input[name=worms]', csv('matched.csv', answer));
    await page.getByRole('dialog').locator('button.primary').click();
    await page.getByText('1080 · Animalia').waitFor();
  },
};

test.use({ serviceWorkers: 'allow' });

for (const [job, pictures] of Object.entries({ Sort: SORT, Match: MATCH, 'a cruise': CRUISE })) {
  test(`the screens of ${job}`, async ({ page }) => {
    await page.goto('/');
    // A first visit reloads itself once, when the app has been stored.
    await page.getByText('Ready to work offline').waitFor();
    for (const [name, steps] of Object.entries(pictures)) {
      await test.step(name, async () => {
        await steps(page);
        await takePicture(page, name);
      });
    }
  });
}
