import { Parser } from 'saxen';

export type Attributes = Record<string, string | undefined>;

/** Names come without their namespace prefix. Attributes are parsed only when asked for, and keep their entities. */
export interface XmlHandlers {
  open(name: string, attributes: () => Attributes): void;
  close?(name: string): void;
  text?(text: string): void;
}

/** The parser holds an element's text until the element ends, so this bounds its memory. */
const LONGEST_TEXT = 10e6;

const withoutPrefix = (name: string) => name.slice(name.indexOf(':') + 1);

/** Parses a document piece by piece, and yields after each so that the caller can hand on what it has gathered. */
export async function* parseXml(pieces: AsyncIterable<string>, handlers: XmlHandlers): AsyncGenerator<void> {
  let pendingLength = 0;
  let depth = 0;
  const parser = new Parser()
    .on('openTag', (name, attributes) => {
      pendingLength = 0;
      depth++;
      handlers.open(withoutPrefix(name), attributes);
    })
    .on('closeTag', (name) => {
      depth--;
      handlers.close?.(withoutPrefix(name));
    })
    .on('text', (text, decode) => handlers.text?.(decode(text)))
    .on('cdata', (text) => handlers.text?.(text));
  for await (const piece of pieces) {
    if (pendingLength > LONGEST_TEXT) throw new Error('An element is too long.');
    pendingLength += piece.length;
    parser.write(piece);
    yield;
  }
  parser.end();
  if (depth !== 0) throw new Error('The document is cut short.');
}
