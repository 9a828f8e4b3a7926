// Automatic backups in a folder of the person's. Each is a new file, and old ones go only once a newer is known good.

const ENDING = '.baleen-backup';
/** These many stay, and before them the last of each day. */
const LATEST_KEPT = 10;
const DATE_LENGTH = 'yyyy-mm-dd'.length;

/** The Swedish locale writes year-month-day, so these sort by time. */
const timeInName = (at: Date) => at.toLocaleString('sv').replaceAll(':', '.');

export function backupName(project: { id: string; name: string }, at: Date): string {
  const name = project.name.replace(/[^\p{L}\p{N}_-]+/gu, ' ').trim();
  return `${[...name].slice(0, 40).join('')} decisions ${timeInName(at)} (${project.id})${ENDING}`.trim();
}

/** Among a folder's files, the project's own automatic backups that later ones have made needless. */
export function outdated(names: string[], id: string): string[] {
  const own = names.flatMap((name) => {
    const [, time, owner] = name.match(/decisions (\d{4}-\d\d-\d\d \d\d\.\d\d\.\d\d) \((.*)\)\.baleen-backup$/) ?? [];
    return owner === id ? { name, time, day: time.slice(0, DATE_LENGTH) } : [];
  });
  own.sort((a, b) => b.time.localeCompare(a.time));
  return own.filter(({ day }, i) => i >= LATEST_KEPT && day === own[i - 1].day).map(({ name }) => name);
}

async function isSame(a: Blob, b: Blob): Promise<boolean> {
  const first = new Uint8Array(await a.arrayBuffer());
  const second = new Uint8Array(await b.arrayBuffer());
  return first.length === second.length && first.every((byte, at) => byte === second[at]);
}

async function writeAndVerify(folder: FileSystemDirectoryHandle, name: string, file: Blob): Promise<void> {
  const handle = await folder.getFileHandle(name, { create: true });
  try {
    const writable = await handle.createWritable();
    await writable.write(file);
    await writable.close();
    if (!(await isSame(await handle.getFile(), file)))
      throw new Error('The file reads differently from what was written.');
  } catch (error) {
    await folder.removeEntry(name).catch(() => undefined);
    throw error;
  }
}

async function removeOutdated(folder: FileSystemDirectoryHandle, names: string[], id: string): Promise<void> {
  const whole: string[] = [];
  // A write that was cut short leaves an empty file, which must not stand for its day.
  for (const name of names.filter((other) => other.includes(id))) {
    const { size } = await (await folder.getFileHandle(name)).getFile();
    if (size > 0) whole.push(name);
  }
  for (const name of outdated(whole, id)) await folder.removeEntry(name);
}

export async function keepBackup(folder: FileSystemDirectoryHandle, project: { id: string; name: string }, file: Blob) {
  const names: string[] = [];
  for await (const name of folder.keys()) names.push(name);
  const at = new Date();
  while (names.includes(backupName(project, at))) at.setSeconds(at.getSeconds() + 1);
  await writeAndVerify(folder, backupName(project, at), file);
  // The new file is safe whether or not the old ones can be removed.
  await removeOutdated(folder, names, project.id).catch(() => undefined);
}
