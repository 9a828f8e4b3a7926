import * as v from 'valibot';

// The shapes that many stored records share.

export const text = v.string();
export const finite = v.pipe(v.number(), v.finite());
export const count = v.pipe(v.number(), v.integer(), v.minValue(0));
/** A score may be NaN, where there was nothing to measure. */
export const score = v.union([v.number(), v.nan()]);

export const keys = v.instance(BigUint64Array);
export const positions = v.instance(Uint32Array);
export const floats = v.custom<Float32Array<ArrayBuffer>>((value) => value instanceof Float32Array);
export const blob = v.instance(Blob);

export const box = v.object({ x0: finite, y0: finite, x1: finite, y1: finite, rotate: finite });

export const matrix = v.pipe(
  v.object({ rows: count, columns: count, values: floats }),
  v.check(({ rows, columns, values }) => rows * columns === values.length),
);

export const reduction = v.pipe(
  v.object({
    pca: v.object({ mean: floats, axes: matrix, variances: floats }),
    whiten: v.boolean(),
    sizes: v.array(v.object({ mean: finite, deviation: v.pipe(finite, v.gtValue(0)) })),
  }),
  v.check(({ pca }) => pca.mean.length === pca.axes.columns && pca.variances.length === pca.axes.rows),
);
