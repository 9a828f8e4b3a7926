// TypeScript's DOM library describes WebGPU but leaves out these constants.
declare const GPUBufferUsage: Readonly<Record<'MAP_READ' | 'COPY_SRC' | 'COPY_DST' | 'STORAGE', GPUFlagsConstant>>;
declare const GPUMapMode: Readonly<Record<'READ', GPUFlagsConstant>>;
