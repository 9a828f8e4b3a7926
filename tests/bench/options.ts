import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import * as v from 'valibot';
import { decoderFor } from '../../src/formats/encodings.ts';

const oneOf = (...values) => v.picklist(values, `must be ${values.join(' or ')}`);
const number = v.pipe(v.string(), v.transform(Number), v.number('must be a number'));
const whole = (least, most) => {
  const message = `must be a whole number from ${least} to ${most}`;
  return v.pipe(number, v.integer(message), v.minValue(least, message), v.maxValue(most, message));
};
// npm runs scripts in the package's folder, but paths are meant from where it was called.
const fromCaller = (path) => resolve(process.env.INIT_CWD ?? '.', path);
const path = v.pipe(v.string('is needed'), v.transform(fromCaller));
const file = v.pipe(path, v.check(existsSync, 'must name a file that exists'));
/** Python's names that browsers do not know. */
const PYTHON_NAMES = { cp932: 'shift_jis', cp936: 'gbk', cp949: 'euc-kr', cp950: 'big5', macroman: 'macintosh' };

/** The app's name for it. Python's spellings, such as `latin-1` and `utf_16`, do too. */
function encodingNamed(typed) {
  const name = typed.toLowerCase();
  const joined = name.replace(/[-_]/, '').replace(/^ibm(?=850|437)/, 'cp');
  for (const spelling of [PYTHON_NAMES[joined] ?? name, joined, name.replace('_', '-').replace('-sig', '')]) {
    try {
      const { encoding } = decoderFor(spelling);
      return encoding === 'gb18030' ? 'gbk' : encoding;
    } catch {
      continue;
    }
  }
}

const SHARE = 'must be a share above 0 and at most 0.5';
const FLAGS = ['exact', 'first-pairs', 'plain', 'peers', 'pictures'];
const LISTS = ['transfer', 'then'];

const OPTIONS = {
  out: path,
  cache: v.optional(path),
  compute: v.optional(oneOf('gpu', 'cpu')),
  seed: v.optional(whole(0, 2 ** 32 - 1), '0'),
  encoding: v.optional(
    v.pipe(v.string(), v.transform(encodingNamed), v.string('must name an encoding, such as latin1')),
  ),
  kind: v.optional(oneOf('sort', 'match'), 'sort'),
  then: v.optional(v.array(file), []),
  pictures: v.optional(v.boolean()),
  model: v.optional(oneOf('specimen', 'specimen-0.2', 'paper', 'photo', 'dinov2', 'joined')),
  dimensions: v.optional(whole(4, 384)),
  learn: v.optional(oneOf('none', 'unsupervised', 'supervised')),
  reduction: v.optional(oneOf('pca', 'single', 'multi'), 'pca'),
  head: v.optional(path),
  classifier: v.optional(file),
  network: v.optional(oneOf('head', 'whole'), 'head'),
  epochs: v.optional(whole(1, 1000)),
  transfer: v.optional(v.array(file), []),
  'click-learning': v.optional(oneOf('on', 'off'), 'on'),
  algorithm: v.optional(oneOf('kmeans', 'shrunken', 'partial', 'hdbscan')),
  k: v.optional(number),
  iterations: v.optional(number),
  'core-share': v.optional(number),
  'min-cluster-size': v.optional(number),
  'min-samples': v.optional(number),
  exact: v.optional(v.boolean()),
  peers: v.optional(v.boolean()),
  objects: v.optional(whole(1000, 3e6), '100000'),
  decisions: v.optional(whole(0, 1e6), '0'),
  labels: v.optional(whole(1, 2000), '200'),
  plain: v.optional(v.boolean()),
  clicks: v.optional(whole(0, 1e9)),
  train: v.optional(file),
  changed: v.optional(v.pipe(number, v.gtValue(0, SHARE), v.maxValue(0.5, SHARE)), '0.05'),
  noise: v.optional(oneOf('uniform', 'proportional'), 'uniform'),
  boxes: v.optional(file),
  catalogue: v.optional(file),
  queries: v.optional(file),
  preset: v.optional(oneOf('flukes', 'general'), 'flukes'),
  method: v.optional(oneOf('default', 'siftgeo', 'expansion', 'cnn', 'fisher'), 'default'),
  learning: v.optional(oneOf('on', 'off'), 'on'),
  descriptor: v.optional(file),
  mask: v.optional(oneOf('on', 'off'), 'on'),
  truth: v.optional(file),
  recall: v.optional(number),
  'first-pairs': v.optional(v.boolean()),
};

const GENERATING_JOBS = ['scale', 'screens'];

export function readOptions(jobs) {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: Object.fromEntries(
      Object.keys(OPTIONS).map((name) => [
        name,
        { type: FLAGS.includes(name) ? 'boolean' : 'string', multiple: LISTS.includes(name) },
      ]),
    ),
  });
  const [job, ...inputs] = positionals;
  if (!jobs.includes(job) || (inputs.length === 0 && !GENERATING_JOBS.includes(job)) || !values.out) {
    throw new Error(`Usage: npm run -s bench -- ${jobs.join('|')} INPUT... [options] --out DIR`);
  }
  const missing = inputs.find((input) => !existsSync(fromCaller(input)));
  if (missing) throw new Error(`There is no file or folder at ${missing}.`);

  const { success, issues, output } = v.safeParse(v.object(OPTIONS), values);
  if (!success) throw new Error(`--${v.getDotPath(issues[0])} ${issues[0].message}.`);
  return { ...output, job, inputs: inputs.map(fromCaller) };
}
