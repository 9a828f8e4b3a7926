import { parquetMetadataAsync, parquetReadObjects, parquetSchema, type SchemaElement } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { matrix, row } from '../math/matrix.ts';
import { FEATURE_ROWS, idName, type FeatureRows } from './feature-rows.ts';

type Values = ArrayLike<number | bigint>;

const isFloat = ({ type, logical_type }: SchemaElement) =>
  type === 'FLOAT' || type === 'DOUBLE' || logical_type?.type === 'FLOAT16';

function unreadable(cause: unknown): never {
  throw new Error('It is damaged, or has a type or compression that cannot be read. Save it as float32.', { cause });
}

/** A missing value is NaN. Text, dates and bytes would turn into numbers that mean nothing. */
function numberOf(value: unknown): number {
  if (typeof value === 'number' || typeof value === 'bigint' || typeof value === 'boolean') return Number(value);
  if (value === null || value === undefined) return NaN;
  throw new Error('Its vectors must be lists of numbers.');
}

/** A list of numbers, or Spark ML's vector, which is dense or has indices. */
function valuesOf(cell: unknown): Values {
  const { values, indices, size } = (Array.isArray(cell) ? { values: cell } : (cell ?? {})) as {
    values?: Values;
    indices?: number[];
    size?: number;
  };
  if (!indices || !values) return values ?? [];
  const dense = new Float32Array(Number(size));
  indices.forEach((index, i) => {
    dense[index] = Number(values[i]);
  });
  return dense;
}

/** An id column, and either one column of lists or a column for each value. */
export async function* readParquet(blob: Blob): AsyncGenerator<FeatureRows> {
  const file = { byteLength: blob.size, slice: (start: number, end?: number) => blob.slice(start, end).arrayBuffer() };
  const metadata = await parquetMetadataAsync(file).catch((cause: unknown) => {
    throw new Error('That is not a Parquet file, or it is cut short.', { cause });
  });
  const { children } = parquetSchema(metadata);
  const namesOf = (fields: typeof children) => fields.map(({ element }) => element.name);
  const id = idName(namesOf(children));
  const lists = namesOf(children.filter((field) => field.children.length > 0));
  const list = lists.find((name) => /feature|embed|vector/i.test(name)) ?? lists.at(0);
  const floats = namesOf(children.filter(({ element }) => isFloat(element)));
  if (!id || (!list && floats.length < 2))
    throw new Error('It needs a column object_id, and a column of lists of numbers.');

  let rowStart = 0;
  for (const { num_rows } of metadata.row_groups) {
    const rowEnd = rowStart + Number(num_rows);
    const wanted = { columns: list ? [id, list] : [id, ...floats], rowStart, rowEnd };
    rowStart = rowEnd;
    const all: Record<string, unknown>[] = await parquetReadObjects({ file, metadata, compressors, ...wanted }).catch(
      unreadable,
    );
    while (all.length > 0) {
      const objects = all.splice(0, FEATURE_ROWS);
      const ids = objects.map((object) => String(object[id]));
      const rows = objects.map((object) =>
        list ? valuesOf(object[list]) : (floats.map((name) => object[name]) as Values),
      );
      const vectors = matrix(rows.length, rows[0].length);
      rows.forEach((values, i) => {
        if (values.length !== vectors.columns)
          throw new Error(`The vector of “${ids[i]}” has another length than the one before.`);
        row(vectors, i).set(Array.from(values, numberOf));
      });
      yield { ids, vectors };
    }
  }
}
