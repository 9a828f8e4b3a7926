// Gives Node the WebGPU globals of a browser. Import it before onnxruntime-web.
import { create, globals } from 'webgpu';

Object.assign(globalThis, globals);
Object.defineProperty(globalThis, 'navigator', { value: { gpu: create([]), userAgent: '' } });

// Dawn crashes on data in a SharedArrayBuffer, which is where ONNX Runtime keeps all of its own.
const { writeBuffer } = GPUQueue.prototype;
GPUQueue.prototype.writeBuffer = function (buffer, offset, data, start = 0, size = undefined) {
  if (!((data.buffer ?? data) instanceof SharedArrayBuffer))
    return writeBuffer.call(this, buffer, offset, data, start, size);
  const values = ArrayBuffer.isView(data) ? data : new Uint8Array(data);
  return writeBuffer.call(this, buffer, offset, values.slice(start, size === undefined ? undefined : start + size));
};
