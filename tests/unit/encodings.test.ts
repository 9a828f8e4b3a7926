import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { folderOf } from '../../src/project/core/folders.ts';
import { zipOf } from '../zips.ts';
import { toyFiles, toyImage, toyProject } from './toy-project.ts';

const reasons = async (toy) => (await toy.importReport()).skipped.map(({ reason }) => reason);

/** Drops files, and answers each question about an encoding by the file's path. Returns the questions. */
async function dropChoosing(toy, files, answers = {}) {
  await toy.gatherFiles(Object.entries(files).map(([path, bytes]) => ({ path, file: new Blob([bytes]) })));
  const { undecoded } = await toy.surveyFiles();
  await toy.importFiles(Object.fromEntries(undecoded.map(({ key, path }) => [key, answers[path]])));
  await toy.finished('import');
  return undecoded;
}

test.each([
  ['cp932', 'shift_jis', ['カイアシ類', 'ソコミジンコ']],
  ['gbk', 'gbk', ['桡足类', '硅藻']],
  ['cp866', 'ibm866', ['Диатомеи', 'Копеподы']],
  ['cp850', 'cp850', ['Copépodes', 'Krebsdyr_ø']],
])('names in %s are left out until the person names their encoding', async (page, encoding, folders) => {
  const files = { 'haul.zip': readFileSync(`${import.meta.dirname}/../fixtures/zips/haul_${page}.zip`) };
  const toy = await toyProject();
  const [{ choices }] = await dropChoosing(toy, files);
  expect(choices.find((choice) => choice.encoding === encoding).preview).toContain(folders[0]);
  expect(await toy.rows()).toEqual([]);
  expect((await reasons(toy))[0]).toMatch(/not UTF-8.*choose the encoding/);

  await dropChoosing(toy, files, { 'haul.zip': encoding });
  expect((await toy.rows()).map(([path]) => folderOf(path)).sort()).toEqual(folders);
  expect(await reasons(toy)).toEqual([]);
});

test('UTF-8 names need no choice, also where the zip does not mark them', async () => {
  const toy = await toyProject();
  const zip = await zipOf({ 'œuf/1.gif': toyImage(0, 0) }, { useUnicodeFileNames: false });
  expect(await dropChoosing(toy, { 'a.zip': zip })).toEqual([]);
  expect((await toy.rows())[0][0]).toBe('œuf/1.gif');
});

test('each table has its own encoding, and one that is UTF-8 is never asked about', async () => {
  const toy = await (await toyProject()).drop(toyFiles([5]));
  const table = (image) => `image,label\n${image}.gif,Cténophore`;
  const files = {
    'utf8.csv': table(0),
    'latin.csv': Buffer.from(table(1), 'latin1'),
    'unicode.csv': Buffer.from(table(2), 'utf16le'),
    'dos.csv': Buffer.from(table(3).replace('é', '\x82'), 'latin1'),
    'unanswered.csv': Buffer.from(table(4), 'latin1'),
  };
  const answers = { 'latin.csv': 'windows-1252', 'unicode.csv': 'utf-16le', 'dos.csv': 'cp850' };
  const asked = await dropChoosing(toy, files, answers);
  expect(asked.map(({ path }) => path)).toEqual([...Object.keys(answers), 'unanswered.csv']);
  expect((await toy.rows()).map(([, , label]) => label)).toEqual([...Array(4).fill('Cténophore'), '']);
  expect(await reasons(toy)).toEqual([expect.stringMatching(/not UTF-8/)]);
});
