const PART_LENGTH = 2 ** 20;

/** A LifeCLEF run file: a pair a line, best first. White space would split a name, so it is written as in a URL. */
export function writeRunFile(pairs: Iterable<readonly [a: string, b: string, score: number]>): Blob {
  const name = (path: string) => path.replace(/\s/g, encodeURIComponent);
  // As strings, a million lines take hundreds of megabytes.
  const encoder = new TextEncoder();
  const parts: BlobPart[] = [];
  let text = '';
  for (const [a, b, score] of pairs) {
    text += `${name(a)} ${name(b)} ${score.toFixed(8)}\n`;
    if (text.length < PART_LENGTH) continue;
    parts.push(encoder.encode(text));
    text = '';
  }
  return new Blob([...parts, text], { type: 'text/plain' });
}
