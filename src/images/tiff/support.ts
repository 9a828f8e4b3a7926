import { unsupported } from '../refusal.ts';
import type { Directory } from './directory.ts';

const COMPRESSIONS = {
  1: 'none',
  2: 'CCITT RLE',
  3: 'CCITT Group 3',
  4: 'CCITT Group 4',
  5: 'LZW',
  7: 'JPEG',
  8: 'Deflate',
  32773: 'PackBits',
  32946: 'Deflate',
  34926: 'Zstandard',
  50000: 'Zstandard',
  50001: 'WebP',
} as const;
const OTHER_COMPRESSIONS = {
  6: 'old-style JPEG',
  32766: 'NeXT',
  32771: 'word-aligned CCITT RLE',
  32809: 'ThunderScan',
  32909: 'PixarLog',
  33003: 'JPEG 2000',
  33004: 'JPEG 2000',
  33005: 'JPEG 2000',
  34661: 'JBIG',
  34676: 'SGILog',
  34677: 'SGILog',
  34712: 'JPEG 2000',
  34887: 'LERC',
  34892: 'lossy DNG',
  34925: 'LZMA',
  34933: 'PNG',
  34934: 'JPEG XR',
  50002: 'JPEG XL',
  52546: 'JPEG XL',
};
const PHOTOMETRICS = { 0: 'WhiteIsZero', 1: 'BlackIsZero', 2: 'RGB', 3: 'palette', 5: 'CMYK', 6: 'YCbCr' } as const;
const OTHER_PHOTOMETRICS = {
  8: 'CIE Lab',
  9: 'ICC Lab',
  10: 'ITU Lab',
  32803: 'camera RAW',
  32844: 'LogL',
  32845: 'LogLuv',
  34892: 'camera RAW',
};
/** Format 4 is "undefined", which TIFF 6.0 says to read as unsigned. */
const FORMATS = { 1: 'unsigned', 2: 'signed', 3: 'floating-point', 4: 'unsigned' } as const;
const OTHER_FORMATS = { 5: 'complex', 6: 'complex' };

type Named<Table> = Table[keyof Table];

/** How the samples of a page are stored, and what they mean. */
export interface Encoding {
  compression: Named<typeof COMPRESSIONS>;
  photometric: Named<typeof PHOTOMETRICS>;
  format: Named<typeof FORMATS>;
  bits: number;
  /** In a pixel. Those after its `colours` are extra. */
  samples: number;
  colours: number;
  /** Each sample of a pixel lies in a plane of its own. */
  planar: boolean;
  predictor: number;
  /** Which sample of a pixel is alpha, and whether the colours are multiplied by it already. */
  alpha?: { sample: number; associated: boolean };
}

export const HORIZONTAL_PREDICTOR = 2;
export const FLOATING_POINT_PREDICTOR = 3;
const ASSOCIATED_ALPHA = 1;
const UNASSOCIATED_ALPHA = 2;
const COLOURS = { WhiteIsZero: 1, BlackIsZero: 1, palette: 1, RGB: 3, YCbCr: 3, CMYK: 4 };

function named<Name>(code: number, read: Partial<Record<number, Name>>, others: Record<number, string>, noun: string) {
  const name = read[code];
  if (name) return name;
  throw unsupported(code in others ? `TIFF with ${others[code]} ${noun}` : `TIFF with ${noun} of type ${code}`);
}

/** What has to hold for the page to be read rightly, beside the name of what it is otherwise. */
function demands(encoding: Encoding, directory: Directory): [holds: boolean, otherwise: string][] {
  const { compression, photometric, format, bits, samples, colours, planar, predictor, alpha } = encoding;
  const depth = `${bits}-bit ${format} samples`;
  const isFloat = format === 'floating-point';
  const isAlike = (tag: 'BitsPerSample' | 'SampleFormat') =>
    new Set(directory.numbers(tag)?.slice(0, samples)).size < 2;
  const isSubsampled = (directory.numbers('YCbCrSubSampling') ?? [2, 2]).some((step) => step !== 1);
  const demanded: ReturnType<typeof demands> = [
    [isAlike('BitsPerSample') && isAlike('SampleFormat'), 'channels of different depths'],
    [isFloat ? [16, 32, 64].includes(bits) : (bits >= 1 && bits <= 32) || bits === 64, depth],
    [samples >= colours, `${photometric} colour in ${samples} channels`],
    [(directory.number('ImageDepth') ?? 1) === 1, 'a volume in one page'],
  ];
  if (['palette', 'CMYK', 'YCbCr'].includes(photometric)) {
    demanded.push([format === 'unsigned' && bits <= 16, `${photometric} colour in ${depth}`]);
  }
  if (photometric === 'CMYK') demanded.push([directory.number('InkSet') !== 2, 'inks other than CMYK']);
  if (photometric === 'YCbCr') {
    demanded.push([bits === 8, `YCbCr colour in ${depth}`]);
    demanded.push([!isSubsampled || (compression === 'JPEG' && !planar), 'subsampled YCbCr colour']);
  }
  if (compression.startsWith('CCITT')) demanded.push([bits === 1 && samples === 1, `${compression} of ${depth}`]);
  if (compression === 'JPEG' || compression === 'WebP') {
    // These come through a canvas, which holds grey or RGB, and keeps no colour where alpha is zero.
    const fitsWebP = samples === 3 || (samples === 4 && alpha?.associated === false);
    const fits = compression === 'JPEG' ? planar || samples === 1 || samples === 3 : !planar && fitsWebP;
    demanded.unshift([bits === 8, `${bits}-bit ${compression}`]);
    demanded.push([fits, `${compression} compression of ${samples} ${photometric} channels`]);
  }
  if (predictor !== 1) {
    // Readers disagree on whether a predictor counts under the other compressions.
    demanded.push([
      ['LZW', 'Deflate', 'Zstandard'].includes(compression),
      `a predictor and compression ${compression}`,
    ]);
    const isHorizontal = predictor === HORIZONTAL_PREDICTOR && [8, 16, 32, 64].includes(bits);
    const isFloatingPoint = predictor === FLOATING_POINT_PREDICTOR && isFloat;
    demanded.push([isHorizontal || isFloatingPoint, `predictor ${predictor} on ${depth}`]);
    // libtiff 4.5 writes these with their bytes swapped and other tools do not, and nothing in a file tells which.
    demanded.push([!isFloatingPoint || directory.littleEndian, 'the floating-point predictor in big-endian order']);
  }
  return demanded;
}

/** Throws the name of whatever could not be read rightly. */
export function encodingOf(directory: Directory): Encoding {
  const samples = directory.number('SamplesPerPixel') ?? 1;
  const compression = named(directory.number('Compression') ?? 1, COMPRESSIONS, OTHER_COMPRESSIONS, 'compression');
  const usualGrey = compression.startsWith('CCITT') ? 0 : 1;
  const interpretation = directory.number('PhotometricInterpretation') ?? (samples < 3 ? usualGrey : 2);
  const photometric = named(interpretation, PHOTOMETRICS, OTHER_PHOTOMETRICS, 'colour');
  const colours = COLOURS[photometric];
  const encoding: Encoding = {
    compression,
    photometric,
    format: named(directory.number('SampleFormat') ?? 1, FORMATS, OTHER_FORMATS, 'samples'),
    bits: directory.number('BitsPerSample') ?? 1,
    samples,
    colours,
    planar: samples > 1 && directory.number('PlanarConfiguration') === 2,
    predictor: directory.number('Predictor') ?? 1,
  };
  // An extra sample is alpha only where the file says so.
  const extras = directory.numbers('ExtraSamples')?.slice(0, samples - colours) ?? [];
  const alpha = extras.findIndex((kind) => kind === ASSOCIATED_ALPHA || kind === UNASSOCIATED_ALPHA);
  if (alpha >= 0) {
    encoding.alpha = { sample: samples - extras.length + alpha, associated: extras[alpha] === ASSOCIATED_ALPHA };
  }
  for (const [holds, otherwise] of demands(encoding, directory)) {
    if (!holds) throw unsupported(`TIFF with ${otherwise}`);
  }
  return encoding;
}
