import { readFileSync } from 'node:fs';
import type { Plugin } from 'vite';
import { COMPILED_IN, WEIGHTS } from './embedded.ts';
import { findPackage, noticeOf, packageOf, withDependencies, type Notice } from './packages.ts';

/** The service worker is bundled after the notices are written. */
const IN_SERVICE_WORKER = ['workbox-precaching', 'workbox-routing', 'workbox-strategies'];
/** These put a little of their own code into what they build, and none of their dependencies'. */
const COMPILERS = ['assemblyscript', 'svelte', 'vite', 'vite-plugin-pwa', 'rolldown'];
const RULE = '='.repeat(100);

const bundled = new Set<string>();

function gather(root: string): Notice[] {
  const compilers = COMPILERS.map((name) => findPackage(name, root));
  const others = [...bundled, ...IN_SERVICE_WORKER.map((name) => findPackage(name, root))];
  const folders = [...withDependencies(others.filter((folder) => !compilers.includes(folder))), ...compilers];
  const packages = folders.map(noticeOf).sort((a, b) => a.title.localeCompare(b.title, 'en'));
  return [...WEIGHTS, ...packages.flatMap((notice) => [notice, ...(COMPILED_IN[notice.title.split(' ')[0]] ?? [])])];
}

function render(root: string): string {
  const sections = gather(root).map(({ title, licence, source, texts }) =>
    [`${RULE}\n${title}\nLicence: ${licence}\nSource: ${source}`, ...texts.map((text) => text.trim())].join('\n\n'),
  );
  const own = readFileSync(`${root}/LICENSE`, 'utf8').trim();
  const introduction = 'Baleen carries the following work of others. Its code is minified, and otherwise unchanged.';
  // The byte-order mark tells a browser the encoding where a host does not.
  return `\ufeff${['Baleen', own, introduction, ...sections].join('\n\n')}\n`;
}

/** Notes the packages of a bundle. The page and each worker have a bundle of their own. */
const collect: Plugin = {
  name: 'collect-packages',
  apply: 'build',
  generateBundle(_, bundle) {
    const files = Object.values(bundle).flatMap((output) => (output.type === 'chunk' ? output.moduleIds : []));
    for (const folder of files.map(packageOf)) if (folder) bundled.add(folder);
  },
};

/** Writes `notices.txt`, with the page's bundle, which is made last. */
const write: Plugin = {
  name: 'write-notices',
  apply: 'build',
  generateBundle() {
    this.emitFile({ type: 'asset', fileName: 'notices.txt', source: render(this.environment.config.root) });
  },
};

export const notices = { collect, write };
