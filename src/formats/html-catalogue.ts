import { escape } from 'es-toolkit';
import { fromUint8Array } from 'js-base64';

export interface PrintedPhoto {
  /** As `embeddedJpeg` makes it. */
  source: Blob;
  view?: string;
  credit?: string;
}

export interface PrintedIndividual {
  id: string;
  name: string;
  photos: PrintedPhoto[];
  /** Those with no value are left out. */
  details: [heading: string, value: string][];
  /** A line for each. */
  encounters: string[];
}

/** The file runs nothing and fetches nothing, whatever is in it. */
const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

const STYLE = `
@page { margin: 14mm; }
body { max-width: 1200px; margin: 0 auto; padding: 24px; font: 14px/1.4 system-ui, sans-serif; color: #152226; background: #fff; overflow-wrap: anywhere; }
header { margin-bottom: 20px; padding-bottom: 10px; border-bottom: 2px solid #0b6470; }
h1, h2, p, figure, dl, dd, ul { margin: 0; }
h2 { margin: 4px 0; font-size: 1.2em; }
h2 span, header p, figcaption, dt, footer { color: #526368; font-weight: 400; }
main { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 320px), 1fr)); gap: 28px 24px; }
article { break-inside: avoid; }
img { display: block; width: 100%; aspect-ratio: 2; object-fit: contain; border-radius: 4px; background: #f0f3f3; }
figcaption { min-height: 1.4em; font-size: 0.8em; text-align: right; }
dl { display: grid; grid-template-columns: fit-content(40%) 1fr; gap: 0 12px; }
dd { white-space: pre-line; }
ul { margin-top: 6px; padding: 6px 0 0; border-top: 1px solid #d5dddf; list-style: none; font-size: 0.9em; }
footer { margin-top: 28px; padding-top: 10px; border-top: 1px solid #d5dddf; }
@media print { body { padding: 0; font-size: 9pt; } main { grid-template-columns: 1fr 1fr; gap: 7mm; } }
`;

/** A data URL. It is a Blob so that the browser can keep thousands of them on disk. */
export async function embeddedJpeg(jpeg: Blob): Promise<Blob> {
  return new Blob(['data:image/jpeg;base64,', fromUint8Array(new Uint8Array(await jpeg.arrayBuffer()))]);
}

function figure({ source, view, credit }: PrintedPhoto, id: string): BlobPart[] {
  const caption = [view, credit && `Photo: ${credit}`].filter(Boolean).join(' · ');
  return [`<figure><img alt="${escape(id)}" src="`, source, `"><figcaption>${escape(caption)}</figcaption></figure>`];
}

function article({ id, name, photos, details, encounters }: PrintedIndividual): BlobPart[] {
  const given = details.filter(([, value]) => value !== '');
  const rows = given.map(([heading, value]) => `<dt>${escape(heading)}</dt><dd>${escape(value)}</dd>`);
  const lines = encounters.map((line) => `<li>${escape(line)}</li>`);
  return [
    '<article>',
    ...photos.flatMap((photo) => figure(photo, id)),
    `<h2>${escape(id)} <span>${escape(name)}</span></h2>`,
    rows.length > 0 ? `<dl>${rows.join('')}</dl>` : '',
    lines.length > 0 ? `<ul>${lines.join('')}</ul>` : '',
    '</article>\n',
  ];
}

/** One page that needs no other file, for a screen or for print. */
export function writeHtmlCatalogue(title: string, about: string, individuals: PrintedIndividual[]): Blob {
  const credits = new Set(individuals.flatMap(({ photos }) => photos.flatMap(({ credit }) => credit || [])));
  const thanks = credits.size > 0 ? `Photos by ${[...credits].sort().join('; ')}. ` : '';
  const start = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escape(title)}</title>
<style>${STYLE}</style>
</head>
<body>
<header><h1>${escape(title)}</h1><p>${escape(about)}</p></header>
<main>
`;
  const end = `</main>\n<footer>${escape(thanks)}Made with Baleen.</footer>\n</body>\n</html>\n`;
  return new Blob([start, ...individuals.flatMap(article), end], { type: 'text/html' });
}
