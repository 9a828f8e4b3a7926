import { decoderFor, ENCODINGS } from '../../formats/encodings.ts';
import { prescribedEncoding } from '../../formats/object-table.ts';
import { NotText, textOf, type TableFile } from '../../formats/table-rows.ts';
import type { Origin } from '../../storage/schema.ts';
import { fileKey } from './queue.ts';

/** A table, or the names in a zip, that are not UTF-8. Baleen never guesses: it shows how each encoding would read. */
export interface Undecoded {
  key: string;
  path: string;
  kind: 'table' | 'names';
  choices: { encoding: string; name: string; preview: string }[];
}

const TEXT = /\.([ct]sv|txt)(\.gz)?$/i;
const SAMPLE_BYTES = 4000;
const SAMPLE_NAMES = 200;
const PREVIEW_WORDS = 3;
const PREVIEW_LETTERS = 24;

/** Only the words with letters past ASCII can show whether a choice is right. */
function previewOf(text: string): string {
  const words = text.split(/[\t\r\n,;|/"]/).filter(Boolean);
  const telling = words.filter((word) => /[^ -~]/.test(word));
  const shown = [...new Set(telling.length > 0 ? telling : words)].slice(0, PREVIEW_WORDS);
  return shown.map((word) => word.slice(0, PREVIEW_LETTERS)).join(' · ');
}

function choicesFor(samples: Uint8Array[]): Undecoded['choices'] {
  return Object.entries(ENCODINGS).map(([encoding, name]) => {
    const texts = samples.map((bytes) => decoderFor(encoding).decode(bytes));
    return { encoding, name, preview: previewOf(texts.join('\n')) };
  });
}

export function undecodedNames(zip: Origin, names: Uint8Array[]): Undecoded {
  const step = Math.ceil(names.length / SAMPLE_NAMES);
  const choices = choicesFor(names.filter((_, i) => i % step === 0));
  return {
    key: fileKey(zip),
    path: zip.path,
    kind: 'names',
    choices: choices.filter(({ encoding }) => !encoding.startsWith('utf-16')),
  };
}

/** Starts shortly before the first byte past ASCII, and at an even place, as UTF-16 needs. */
function sampleOf(bytes: Uint8Array): Uint8Array {
  const first = bytes.findIndex((byte) => byte > 127);
  const start = 2 * Math.floor(Math.max(0, first - PREVIEW_LETTERS) / 2);
  return bytes.subarray(start, start + SAMPLE_BYTES);
}

export async function undecodedTable(source: string, { path, blob }: TableFile): Promise<Undecoded | undefined> {
  if (!TEXT.test(path) || prescribedEncoding(path)) return;
  try {
    for await (const text of textOf({ path, blob })) void text;
  } catch (error) {
    // Any other fault is reported when the table is applied.
    if (error instanceof NotText)
      return { key: fileKey({ source, path }), path, kind: 'table', choices: choicesFor([sampleOf(error.bytes)]) };
  }
}
