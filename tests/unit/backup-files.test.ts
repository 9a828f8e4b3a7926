import { range } from 'd3-array';
import { expect, test } from 'vitest';
import { backupName, keepBackup, outdated } from '../../src/ui/library/backup-files.ts';

const PROJECT = { id: 'abc', name: 'Haul 4/5' };
const nameAt = (day, minute, project = PROJECT) => backupName(project, new Date(2026, 4, day, 9, minute));

/** A folder in memory, whose disk may spoil what is written. */
function folderOf(files, spoil = (blob) => blob) {
  return {
    keys: () => files.keys(),
    removeEntry: async (name) => files.delete(name),
    async getFileHandle(name) {
      if (!files.has(name)) files.set(name, new Blob());
      return {
        getFile: async () => files.get(name),
        createWritable: async () => ({ write: (blob) => files.set(name, spoil(blob)), close() {} }),
      };
    },
  };
}

test('a name has the project, the time and the id, and nothing that a file system refuses', () => {
  expect(nameAt(1, 7)).toBe('Haul 4 5 decisions 2026-05-01 09.07.00 (abc).baleen-backup');
});

test('the latest ten stay, with the last of each day and whatever is not this project’s', () => {
  const others = ['notes.txt', 'Haul 4 decisions 2026-05-01.baleen-backup', nameAt(1, 0, { ...PROJECT, id: 'xyz' })];
  const names = [...others, nameAt(1, 0), nameAt(1, 1), ...range(11).map((minute) => nameAt(2, minute))];
  expect(outdated(names, 'abc')).toEqual([nameAt(2, 0), nameAt(1, 0)]);
});

test('two backups in one second are two files', async () => {
  const files = new Map();
  for (const text of ['first', 'second']) await keepBackup(folderOf(files), PROJECT, new Blob([text]));
  expect(await Promise.all(Array.from(files.values(), (file) => file.text()))).toEqual(['first', 'second']);
});

test('a write that does not read back removes itself, and no earlier backup', async () => {
  const files = new Map(range(12).map((minute) => [nameAt(1, minute), new Blob(['good'])]));
  const before = [...files.keys()];
  const folder = folderOf(files, (blob) => blob.slice(1));
  await expect(keepBackup(folder, PROJECT, new Blob(['new']))).rejects.toThrow(/reads differently/);
  expect([...files.keys()]).toEqual(before);
});
