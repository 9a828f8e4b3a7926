import { mkdir, readdir, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

const BACKUP = /\.baleen-(backup|lesson)$/i;
const PICTURES_AT_ONCE = 100;

export const since = (start) => (Date.now() - start) / 1000;

export async function importImages(app, { inputs, encoding }) {
  const start = await app.pick(inputs, encoding);
  await app.call('finished', 'import');
  const importSeconds = since(start);
  const { images } = await app.call('overview');
  return { start, importSeconds, images };
}

const withoutImages = ({ key, objects }) => `“${key[1]}” names ${objects} objects with no image here.`;

export async function requireImages(app, images) {
  if (images > 0) return;
  const { skipped, unmatched } = await app.call('importReport');
  if (unmatched.length > 0) throw new Error(withoutImages(unmatched[0]));
  throw new Error(`No image could be imported.${skipped[0] ? ` ${skipped[0].path}: ${skipped[0].reason}.` : ''}`);
}

async function holdsBackup(input) {
  const names = (await stat(input)).isDirectory() ? await readdir(input) : [input];
  return names.some((name) => BACKUP.test(name));
}

/** The banners of the first step, then the lists that they open. */
async function notesOf(app, { skipped, unmatched }) {
  await app.showImages();
  // Only one banner is shown at a time, and the text of the others keeps the white space of its source.
  const banners = await app.page.locator('[data-import-report][aria-busy=false] .grow').allTextContents();
  return [
    ...banners.map((text) => text.replace(/\s+/g, ' ').trim()),
    ...skipped.map(({ path, reason }) => `${path}: ${reason}`),
    ...unmatched.flatMap(({ key, ids }) => ids.map((id) => `${key[1]}: no image for ${id}`)),
  ];
}

/** Runs in the page, on the grid's own thumbnails. */
async function drawThumbnails(images) {
  const pictures = [];
  for (const { url } of await window.commands.thumbnails(images)) {
    const image = Object.assign(new Image(), { src: url });
    await image.decode();
    const canvas = document.createElement('canvas');
    canvas.width = image.naturalWidth;
    canvas.height = image.naturalHeight;
    const pen = canvas.getContext('2d');
    pen.fillStyle = 'white';
    pen.fillRect(0, 0, canvas.width, canvas.height);
    pen.drawImage(image, 0, 0);
    pictures.push(canvas.toDataURL().split(',')[1]);
  }
  return pictures;
}

async function savePictures(app, images, folder) {
  await mkdir(folder, { recursive: true });
  for (let first = 0; first < images.length; first += PICTURES_AT_ONCE) {
    const pictures = await app.page.evaluate(drawThumbnails, images.slice(first, first + PICTURES_AT_ONCE));
    for (const [i, picture] of pictures.entries())
      await writeFile(join(folder, `${first + i + 1}.png`), picture, 'base64');
  }
}

export async function importJob(app, options) {
  const { inputs, then: later, encoding, pictures, out } = options;
  const backups = [];
  for (const input of inputs) if (await holdsBackup(input)) backups.push(input);
  const others = inputs.filter((input) => !backups.includes(input));

  let start;
  if (backups.length > 0) start = await app.restore(backups, encoding);
  for (const drop of [others, ...later.map((input) => [input])].filter(({ length }) => length > 0)) {
    await app.showImages();
    start = await app.pick(drop, encoding);
    await app.call('finished', 'import');
  }
  await app.call('finished', 'import');
  const seconds = since(start);
  await app.call('pause', 'embed');
  await app.call('pause', 'find');

  const { images, settings } = await app.call('overview');
  const report = await app.call('importReport');
  const notes = await notesOf(app, report);
  await writeFile(join(out, 'notes.txt'), notes.map((line) => `${line}\n`).join(''));
  await app.page.evaluate('commands.importedFiles().then((imported) => (window.imported = imported))');
  await app.save('imported.tables', out);
  const exports =
    settings.kind === 'sort'
      ? `({ 'labels.csv': await commands.exportLabels(), 'counts.csv': await commands.exportCounts() })`
      : `({ 'catalogue.csv': await commands.exportCatalogue() })`;
  await app.save(exports, out);
  if (pictures) await savePictures(app, await app.page.evaluate('imported.images'), join(out, 'pictures'));

  for (const table of report.unmatched) console.error(withoutImages(table));
  if (report.unmatched.length === 0 && backups.length === 0) await requireImages(app, images);
  return { seconds, images };
}
