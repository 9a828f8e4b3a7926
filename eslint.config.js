import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import svelte from 'eslint-plugin-svelte';
import globals from 'globals';
import ts from 'typescript-eslint';

/** Which folders of `src` each folder may import values from, and which only types. */
const layers = {
  math: {},
  sorting: { values: ['math'] },
  matching: { values: ['math'] },
  compute: { values: ['math'] },
  images: { values: ['math'] },
  embedding: { values: ['math', 'images'], types: ['sorting'] },
  training: { values: ['math', 'embedding'] },
  inference: { values: ['math', 'compute', 'training'], types: ['embedding'] },
  formats: { values: ['math'], types: ['sorting', 'matching'] },
  storage: { values: ['math', 'sorting', 'embedding', 'formats'], types: ['matching', 'images', 'training'] },
  project: {
    values: ['math', 'sorting', 'matching', 'compute', 'images', 'training', 'embedding', 'formats', 'storage'],
  },
  workers: {
    values: [
      'math',
      'sorting',
      'matching',
      'compute',
      'images',
      'training',
      'embedding',
      'inference',
      'formats',
      'storage',
      'project',
      'cli',
    ],
  },
  ui: {
    values: ['workers', 'math'],
    types: ['sorting', 'matching', 'images', 'embedding', 'formats', 'storage', 'project'],
  },
  cli: {},
  notices: {},
  manual: {},
};

const STORAGE_ONLY = 'Only src/storage opens databases and object stores. Add what you need to one of its classes.';

function forbiddenImports(folder, { values = [], types = [] }) {
  const otherLayers = Object.keys(layers)
    .filter((other) => other !== folder && !values.includes(other))
    .map((other) => ({
      regex: `^(\\.\\./)+${other}/`,
      allowTypeImports: types.includes(other),
      message: `src/${folder} may not depend on src/${other}: see docs/architecture.md.`,
    }));
  const databases = { regex: '^idb$|/storage/database\\.ts$', message: STORAGE_ONLY };
  return folder === 'storage' ? otherLayers : [...otherLayers, databases];
}

const boundaries = Object.entries(layers).map(([folder, allowed]) => ({
  files: [`src/${folder}/**`],
  rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns: forbiddenImports(folder, allowed) }] },
}));

const hardToRead = [
  { selector: 'ObjectExpression > SpreadElement > ObjectExpression', message: 'List the properties themselves.' },
  {
    selector: 'UnaryExpression[operator="+"] > :matches(UnaryExpression, LogicalExpression, BinaryExpression)',
    message: 'Say what a true condition adds.',
  },
  { selector: 'ReturnStatement > AssignmentExpression', message: 'Assign, and then return.' },
  {
    selector: 'CallExpression[callee.name="expect"] > ArrayExpression > BinaryExpression[operator=/[<>]|==/]',
    message: 'Assert each comparison by itself, so that a failure shows the values.',
  },
];

const outsideStorage = {
  selector: ':matches(Identifier[name=/^(indexedDB|IDBKeyRange)$/], Identifier[name="objectStore"])',
  message: STORAGE_ONLY,
};

/** Svelte drops such an import before .dependency-cruiser.json's check for cycles can see it. */
const typeFromComponent = {
  selector: 'ImportDeclaration[source.value=/\\.svelte$/]:matches([importKind="type"], :has([importKind="type"]))',
  message: 'Put a type that components share in a .ts file.',
};

export default defineConfig(
  globalIgnores(['dist', 'build', 'test-results', 'tests/dawn/out']),
  js.configs.recommended,
  ts.configs.recommended,
  svelte.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.node } } },
  {
    files: ['src/**/*.{ts,svelte}', 'models/**/*.ts'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, extraFileExtensions: ['.svelte'] } },
  },
  {
    files: ['**/*.svelte', '**/*.svelte.ts'],
    languageOptions: { parser: svelte.configs.base[1].languageOptions.parser, parserOptions: { parser: ts.parser } },
  },
  // ESLint cannot see the types that components export; svelte-check covers these files instead.
  { files: ['**/*.svelte'], extends: [ts.configs.disableTypeChecked] },
  // Tests are not type-checked, so nothing else would notice a missing import.
  { files: ['tests/**'], rules: { 'no-undef': 'error' } },
  ...boundaries,
  { rules: { 'no-restricted-syntax': ['error', ...hardToRead] } },
  {
    files: ['src/**'],
    ignores: ['src/storage/**'],
    rules: { 'no-restricted-syntax': ['error', ...hardToRead, outsideStorage, typeFromComponent] },
  },
  {
    files: ['src/{math,sorting,matching,training}/**'],
    rules: {
      'no-restricted-globals': ['error', 'window', 'document', 'navigator', 'self', 'Date', 'performance'],
      'no-restricted-properties': [
        'error',
        { object: 'Math', property: 'random', message: 'Pass a seeded generator.' },
      ],
    },
  },
);
