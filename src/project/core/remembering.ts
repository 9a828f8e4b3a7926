type Numbers = Uint32Array | Float32Array;

const isNumbers = (input: unknown): input is Numbers => input instanceof Uint32Array || input instanceof Float32Array;

function isSame(a: unknown, b: unknown): boolean {
  if (!isNumbers(a) || !isNumbers(b)) return a === b;
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return at === a.length && at === b.length;
}

/**
 * Remembers the latest value that was made for each owner, for as long as the owner lives and the inputs stay the same.
 * Typed arrays are compared by what they hold, and all else by identity. Callers share the value, so none may change it.
 */
export function remembering<Value>(): (owner: object, inputs: unknown[], make: () => Value) => Value {
  const latest = new WeakMap<object, { inputs: unknown[]; value: Value }>();
  return (owner, inputs, make) => {
    const known = latest.get(owner);
    if (known?.inputs.every((input, i) => isSame(input, inputs[i]))) return known.value;
    const value = make();
    latest.set(owner, { inputs: inputs.map((input) => (isNumbers(input) ? input.slice() : input)), value });
    return value;
  };
}
