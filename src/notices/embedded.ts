import dinov2 from '../../models/dinov2.json' with { type: 'json' };
import resnet18 from '../../models/resnet18.json' with { type: 'json' };
import { licenceText, type Notice } from './packages.ts';

// What the app carries that no package's own licence file covers: libraries compiled into WebAssembly, and weights.

function lesserGpl(title: string, holders: string, source: string): Notice {
  const replacing =
    `${title} is used unmodified, inside the file assets/libheif-bundle-*.js. You may replace that file, or build ` +
    'Baleen with another version of the package libheif-js, which holds the scripts that compile it.';
  return {
    title,
    licence: 'LGPL-3.0-or-later',
    source,
    texts: [`Copyright ${holders}`, replacing, licenceText('LGPL-3.0-or-later'), licenceText('GPL-3.0-or-later')],
  };
}

function compiled(title: string, licence: string, holders: string, source: string): Notice {
  return { title, licence, source, texts: [`Copyright ${holders}`, licenceText(licence)] };
}

/** By the package that brings them. */
export const COMPILED_IN: Record<string, Notice[] | undefined> = {
  'libheif-js': [
    lesserGpl('libheif', 'Dirk Farin and struktur AG', 'https://github.com/strukturag/libheif'),
    lesserGpl('libde265', 'struktur AG and Dirk Farin', 'https://github.com/strukturag/libde265'),
  ],
  h5wasm: [compiled('zlib', 'Zlib', 'Jean-loup Gailly and Mark Adler', 'https://zlib.net')],
  'onnxruntime-web': [
    {
      title: 'Libraries within ONNX Runtime',
      licence: 'various',
      source: 'https://github.com/microsoft/onnxruntime',
      texts: ['Their notices are in ThirdPartyNotices.txt, at the top of that repository.'],
    },
  ],
};

function weights({ name, repository, revision }: typeof resnet18 | typeof dinov2, holders: string): Notice {
  const changes = 'Changed for Baleen: converted to ONNX, cut short at several depths, and in some files quantised.';
  return {
    title: `The weights of ${name}, ${repository}`,
    licence: 'Apache-2.0',
    source: `https://huggingface.co/${repository}/tree/${revision}`,
    texts: [`Copyright ${holders}. ${changes}`, licenceText('Apache-2.0')],
  };
}

export const WEIGHTS = [weights(resnet18, 'Ross Wightman'), weights(dinov2, 'Meta Platforms, Inc. and affiliates')];
