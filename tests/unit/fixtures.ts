import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { parse } from 'devalue';

export const FIXTURES = `${import.meta.dirname}/../fixtures/projects`;

/** A project's databases, just as that format version left them, and what it exported. */
export function fixture(kind, version) {
  const recorded = parse(gunzipSync(readFileSync(`${FIXTURES}/${kind}-${version}.json.gz`)).toString());
  for (const record of recorded.databases.flatMap(({ stores }) => Object.values(stores).flat()))
    if (record[1].blob) record[1] = new Blob([record[1].blob]);
  return recorded;
}
