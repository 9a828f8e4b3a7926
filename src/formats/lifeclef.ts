/** A LifeCLEF run file: a pair a line, best first. White space would split a name, so it is written as in a URL. */
export function writeRunFile(pairs: Iterable<readonly [a: string, b: string, score: number]>): Blob {
  const name = (path: string) => path.replace(/\s/g, encodeURIComponent);
  const lines = Array.from(pairs, ([a, b, score]) => `${name(a)} ${name(b)} ${score.toFixed(8)}\n`);
  return new Blob([lines.join('')], { type: 'text/plain' });
}
