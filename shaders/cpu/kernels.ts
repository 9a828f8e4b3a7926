// AssemblyScript twins of the WGSL kernels, and the kernels that exist only here.
// Arguments of type usize are addresses in the module's memory.
export { interleave } from './block';
export { alignEdges } from './warp';
export { blur } from './blur';
export { gradients, hessian, maxima, samplePatch, vote } from './regions';
export { resample, shrink } from './resample';
export { bestPath } from './path';
export { convolve, quantiseMap, wordValues } from './convolve';
export { addMaps, averagePool, maxPool, rectify } from './maps';
export { consensus } from './consensus';
export { nearestCodes } from './hamming';
export { interleaveDescriptors, searchCell, startQueries } from './neighbours';
export { sortHeaps } from './heap';
export { emptyReservoirs, sortReservoirs } from './reservoir';
export { nearestPoints } from './nearest-points';
export { multiply } from './multiply';
export { assign, measure } from './nearest';
export { sumMembers } from './sum-members';

export function allocate(bytes: usize): usize {
  const address = heap.alloc(bytes);
  memory.fill(address, 0, bytes);
  return address;
}

export function free(address: usize): void {
  heap.free(address);
}
