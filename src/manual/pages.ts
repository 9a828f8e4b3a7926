import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Marked, type Token } from 'marked';
import { gfmHeadingId } from 'marked-gfm-heading-id';

/** A row of the README's table of documentation: `| [Title](docs/name.md) | About |`. */
const LISTED_PAGE = /^\| \[(.+?)\]\(docs\/([\w-]+)\.md\) *\| (.+?) *\|$/gm;
const PICTURE = /\.(webp|svg|png)$/;

interface Page {
  name: string;
  title: string;
  about: string;
}

function linkToHtml(token: Token): void {
  if (token.type === 'link') token.href = (token.href as string).replace(/^([\w-]+)\.md(?=#|$)/, '$1.html');
}

/** Headings get the anchors that GitHub gives them, so the same links work in both places. */
const markdown = new Marked(gfmHeadingId(), { walkTokens: linkToHtml });

function render(title: string, text: string, pages: Page[]): string {
  const links = pages.map((page) => {
    const current = page.title === title ? ' aria-current="page"' : '';
    return `<a href="${page.name}.html"${current}>${page.title}</a>`;
  });
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="../icon.svg">
<link rel="stylesheet" href="manual.css">
<title>${title} · Baleen</title>
</head>
<body>
<nav aria-label="Manual">
<a class="home" href="index.html"><img src="../icon.svg" alt="" width="26" height="26">Baleen’s manual</a>
${links.join('\n')}
</nav>
<main>
${markdown.parse(text, { async: false })}</main>
</body>
</html>
`;
}

/** The manual's files by their path in its folder: the pages that the README lists, their contents and pictures. */
export function manualFiles(root: string): Map<string, string | Buffer> {
  const docs = join(root, 'docs');
  const listed = readFileSync(join(root, 'README.md'), 'utf8').matchAll(LISTED_PAGE);
  const pages = Array.from(listed, ([, title, name, about]): Page => ({ name, title, about }));
  const contents = pages.map(({ name, title, about }) => `- [${title}](${name}.md): ${about}`);

  const files = new Map<string, string | Buffer>();
  files.set('index.html', render('Manual', ['# Baleen’s manual', ...contents].join('\n\n'), pages));
  files.set('manual.css', readFileSync(join(root, 'src/manual/manual.css')));
  for (const { name, title } of pages) {
    files.set(`${name}.html`, render(title, readFileSync(join(docs, `${name}.md`), 'utf8'), pages));
  }
  for (const path of readdirSync(docs, { recursive: true, encoding: 'utf8' })) {
    if (PICTURE.test(path)) files.set(path.replaceAll('\\', '/'), readFileSync(join(docs, path)));
  }
  return files;
}
