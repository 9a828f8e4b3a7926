// Counts what passes between the program and the device. Unlike a time, it is the same on any adapter.
const COUNTED = {
  dispatches: [GPUComputePassEncoder, 'dispatchWorkgroups'],
  submissions: [GPUQueue, 'submit'],
  readBacks: [GPUBuffer, 'mapAsync'],
};
const counts = {};
let unanswered = 0;

for (const [name, [{ prototype }, method]] of Object.entries(COUNTED)) {
  const original = prototype[method];
  prototype[method] = function (...given) {
    counts[name]++;
    const result = original.apply(this, given);
    if (name !== 'readBacks') return result;
    // Read-backs that are asked for together cost one round trip.
    if (unanswered++ === 0) counts.waits++;
    return result.finally(() => unanswered--);
  };
}

/** The time and the traffic of a second run, since the first compiles the kernels. */
export async function measured(work) {
  await work();
  Object.assign(counts, { dispatches: 0, submissions: 0, readBacks: 0, waits: 0 });
  const start = performance.now();
  await work();
  return { ms: Number((performance.now() - start).toFixed(1)), ...counts };
}
