/** The upper halves of the two DOS code pages that Western Windows uses for names in a zip. Browsers know neither. */
const DOS_PAGES: Record<string, string | undefined> = {
  cp437:
    'ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u00a0',
  cp850:
    'ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×ƒáíóúñÑªº¿®¬½¼¡«»░▒▓│┤ÁÂÀ©╣║╗╝¢¥┐└┴┬├─┼ãÃ╚╔╩╦╠═╬¤ðÐÊËÈıÍÎÏ┘┌█▄¦Ì▀ÓßÔÒõÕµþÞÚÛÙýÝ¯´\u00ad±‗¾¶§÷¸°¨·¹³²■\u00a0',
};

/** The encodings that a person can choose from, for text that is not UTF-8. */
export const ENCODINGS = {
  'windows-1252': 'Latin-1 or Western Windows',
  'utf-16le': 'UTF-16 (Excel’s “Unicode text”)',
  cp850: 'Western DOS (850)',
  cp437: 'American DOS (437)',
  macintosh: 'Western Mac',
  'windows-1250': 'Central European Windows',
  'windows-1251': 'Cyrillic Windows',
  ibm866: 'Cyrillic DOS (866)',
  'windows-1253': 'Greek Windows',
  'windows-1254': 'Turkish Windows',
  'windows-1257': 'Baltic Windows',
  shift_jis: 'Japanese (Shift JIS)',
  gbk: 'Simplified Chinese (GBK)',
  big5: 'Traditional Chinese (Big5)',
  'euc-kr': 'Korean',
  'utf-16be': 'UTF-16, big-endian',
};

/** The encoding that a text's first bytes declare, as Excel's “Unicode text” does. */
export function markedEncoding([first, second, third]: Uint8Array): string | undefined {
  if (first === 0xff && second === 0xfe) return 'utf-16le';
  if (first === 0xfe && second === 0xff) return 'utf-16be';
  if (first === 0xef && second === 0xbb && third === 0xbf) return 'utf-8';
}

export interface Decoder {
  readonly encoding: string;
  decode(bytes?: Uint8Array, options?: TextDecodeOptions): string;
}

export function decoderFor(encoding = 'utf-8', options?: TextDecoderOptions): Decoder {
  const upperHalf = DOS_PAGES[encoding];
  if (!upperHalf) return new TextDecoder(encoding, options);
  const letterOf = (byte: number) => (byte < 128 ? String.fromCharCode(byte) : upperHalf[byte - 128]);
  return { encoding, decode: (bytes) => Array.from(bytes ?? [], letterOf).join('') };
}
