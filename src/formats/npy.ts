import { dump, parse } from 'npyjs';
import { matrix, type Matrix } from '../math/matrix.ts';

export function writeNpy(values: Float32Array | Int32Array, shape: number[]): Blob {
  return new Blob([dump(values, shape)]);
}

export const writeMatrix = ({ values, rows, columns }: Matrix): Blob => writeNpy(values, [rows, columns]);

/** A matrix too large to hold, from its values a piece at a time. */
export function joinNpy(shape: number[], pieces: Blob[]): Blob {
  return new Blob([dump(new Float32Array(), shape), ...pieces]);
}

const HEADER_BYTES = 256;
/** Little-endian floats, integers and booleans. */
const REAL_TYPE = /^[<|](f[248]|[iu][1248]|b1)$/;

/** The parser would read complex numbers as twice as many real ones, and call the other types damaged. */
function checkType(buffer: ArrayBuffer): void {
  const header = new TextDecoder('latin1').decode(buffer.slice(0, HEADER_BYTES));
  const type = header.match(/'descr': *'?(\[|[^']+(?='))/)?.[1];
  if (type === undefined || REAL_TYPE.test(type)) return;
  const name = type === '[' ? 'records' : `of the type ${type}`;
  throw new Error(`Its values are ${name}, which cannot be read. Save the array as float32.`);
}

function parseNpy(buffer: ArrayBuffer) {
  checkType(buffer);
  try {
    return parse(buffer);
  } catch (cause) {
    throw new Error('That is not a NumPy .npy file, or it is cut short.', { cause });
  }
}

/** Vectors as NumPy saves them, one a row. */
export async function readVectors(file: Blob): Promise<Matrix> {
  const { data, shape, fortranOrder } = parseNpy(await file.arrayBuffer());
  if (shape.length !== 2 || shape.includes(0)) {
    throw new Error(`Vectors need rows and columns, but this array’s shape is (${shape.join(', ')}).`);
  }
  const [rows, columns] = shape;
  const given = data as unknown as ArrayLike<number | bigint>;
  if (given.length < rows * columns) throw new Error('The .npy file is cut short.');

  const vectors = matrix(rows, columns);
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < columns; j++) {
      const value = Math.fround(Number(given[fortranOrder ? j * rows + i : i * columns + j]));
      if (!Number.isFinite(value))
        throw new Error(`Row ${i + 1} of the vectors has a value that is not a finite number.`);
      vectors.values[i * columns + j] = value;
    }
  }
  return vectors;
}
