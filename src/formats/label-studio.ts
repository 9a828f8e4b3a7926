/** Label Studio puts eight hex digits before the name of each file that is uploaded to it. */
const UPLOADED = /\/?data\/upload\/(?:\d+\/)?([0-9a-f]{8}-([^/]+))$/;
const LOCAL = /\/data\/local-files\/\?d=(.+)$/;

/** The names that the file behind one of its links may have: as Label Studio exports it, and as it was given. */
export function labelStudioNames(link: string): string[] {
  const uploaded = UPLOADED.exec(link);
  if (uploaded) return uploaded.slice(1);
  const local = LOCAL.exec(link);
  return local ? [new URLSearchParams(`d=${local[1].replaceAll('+', '%2B')}`).get('d')!] : [];
}

/** It writes several choices, and boxes, as JSON. */
export const isSeveralLabels = (cell: string): boolean => /^\[?\{\s*"/.test(cell);
