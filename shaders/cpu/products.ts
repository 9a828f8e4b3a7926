// The instructions that relaxed SIMD makes quicker, each with a plain form for the browsers that lack it.

/** With relaxed SIMD the product may be left unrounded, so the last bit can differ between machines. */
export function addProduct(sum: v128, a: v128, b: v128): v128 {
  if (ASC_FEATURE_RELAXED_SIMD) return f32x4.relaxed_madd(a, b, sum);
  return f32x4.add(sum, f32x4.mul(a, b));
}

/** The most integers that can share a word of 32 bits in `addDots`. */
export const WORD_VALUES: usize = ASC_FEATURE_RELAXED_SIMD ? 4 : 2;

/**
 * Adds to each lane the dot product of its two words, which hold two i16 or four i8. The latter needs relaxed SIMD, and
 * `levels` from 0 to 127. Without relaxed SIMD the words always hold i16.
 */
export function addDots<Value>(sum: v128, signed: v128, levels: v128): v128 {
  if (ASC_FEATURE_RELAXED_SIMD && sizeof<Value>() == 1) return i32x4.relaxed_dot_i8x16_i7x16_add_s(signed, levels, sum);
  return i32x4.add(sum, i32x4.dot_i16x8_s(signed, levels));
}
