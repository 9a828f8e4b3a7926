import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { manualFiles } from '../../src/manual/pages.ts';

const ROOT = resolve(import.meta.dirname, '../..');
const DOCS = readdirSync(join(ROOT, 'docs')).filter((name) => name.endsWith('.md'));
const PAGES = ['README.md', ...DOCS.map((name) => `docs/${name}`)];

/** A page without its code blocks, where `#` starts a comment and not a heading. */
const proseOf = (file: string) => readFileSync(file, 'utf8').replace(/^```[^]*?^```/gm, '');

/** The anchors that GitHub gives a page's headings. */
function anchorsOf(file: string): string[] {
  const headings = [...proseOf(file).matchAll(/^#+ (.*)$/gm)].map(([, heading]) => heading.toLowerCase());
  return headings.map((heading) => heading.replace(/[^\p{L}\p{N} _-]/gu, '').replaceAll(' ', '-'));
}

/** Where a page's relative links and pictures lead. */
function linksOf(page: string) {
  const source = join(ROOT, page);
  const targets = [...proseOf(source).matchAll(/\]\(([^)\s]+)\)/g)].map(([, target]) => target);
  return targets
    .filter((target) => !/^[a-z]+:/.test(target))
    .map((target) => {
      const [path, anchor] = target.split('#');
      return { target, anchor, file: path ? resolve(dirname(source), path) : source };
    });
}

test.each(PAGES)('every link and picture in %s leads somewhere', (page) => {
  const broken = linksOf(page).filter(({ file, anchor }) => {
    if (!existsSync(file)) return true;
    return anchor !== undefined && !anchorsOf(file).includes(anchor);
  });
  expect(broken.map(({ target }) => target)).toEqual([]);
});

test('every picture is shown on some page', () => {
  const folder = join(ROOT, 'docs/pictures');
  const linked = new Set(PAGES.flatMap(linksOf).map(({ file }) => file));
  expect(readdirSync(folder).filter((name) => !linked.has(join(folder, name)))).toEqual([]);
});

test('the built manual has every page, and each link and picture in it leads somewhere', () => {
  const files = manualFiles(ROOT);
  const pages = [...files.keys()].filter((path) => path.endsWith('.html'));
  expect(pages.sort()).toEqual(['index.html', ...DOCS.map((name) => name.replace('.md', '.html'))].sort());
  const broken = pages.flatMap((page) => {
    const targets = Array.from(String(files.get(page)).matchAll(/(?:href|src)="([^"]+)"/g), ([, target]) => target);
    return targets.filter((target) => {
      if (/^[a-z]+:/.test(target) || target === '../icon.svg') return false;
      const [path, anchor] = target.split('#');
      const file = files.get(path || page);
      return !file || (anchor !== undefined && !file.includes(`id="${anchor}"`));
    });
  });
  expect(broken).toEqual([]);
});
