import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGES = {
  sklearn: 'scikit-learn',
  faiss: 'faiss-cpu',
  hdbscan: 'hdbscan',
  fast_hdbscan: 'fast-hdbscan',
  pynndescent: 'pynndescent',
  cv2: 'opencv-python-headless',
  onnxruntime: 'onnxruntime',
};
const OWN = join(import.meta.dirname, '../../node_modules/.cache/peers');

/** A Python that has the peers: BALEEN_PYTHON, the system's, or else one that is set up here on first use. */
function findPython(packages) {
  const own = join(OWN, process.platform === 'win32' ? 'Scripts/python' : 'bin/python');
  const hasAll = (python) => python && spawnSync(python, ['-c', `import ${Object.keys(packages)}`]).status === 0;
  const found = [process.env.BALEEN_PYTHON, own, 'python3'].find(hasAll);
  if (found) return found;
  const quietly = { stdio: ['ignore', 2, 2] };
  execFileSync('python3', ['-m', 'venv', OWN], quietly);
  execFileSync(own, ['-m', 'pip', 'install', '--quiet', ...Object.values(packages)], quietly);
  return own;
}

/** Native code uses all of it, and WebAssembly only 128 bits, so every ratio depends on it. */
export function vectorUnit() {
  const flags = process.platform === 'linux' ? readFileSync('/proc/cpuinfo', 'utf8') : '';
  return ['avx512_vnni', 'avx512f', 'avx2', 'sve', 'asimd'].find((flag) => flags.includes(` ${flag}`));
}

/** Times the Python tools on a job's input, once the browser has let go of the cores. */
export function runPeers({ job, inputs, out }, { settings }) {
  const clusterer = settings?.algorithm === 'hdbscan' ? 'hdbscan_peers' : 'kmeans';
  const script = { cluster: clusterer, embed: 'embed', features: 'sift_speed', train: 'train' }[job];
  if (!script) throw new Error(`The ${job} job has no peer.`);
  // PyTorch is a large download, so only its own job asks for it.
  const packages = job === 'train' ? { torch: 'torch' } : PACKAGES;
  const path = join(import.meta.dirname, 'peers', `${script}.py`);
  return JSON.parse(execFileSync(findPython(packages), [path, inputs[0], out], { stdio: ['ignore', 'pipe', 2] }));
}
