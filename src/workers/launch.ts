// The page starts every worker, also those that the project worker asks for. In Firefox, a worker that starts another
// can hang for good while a debugger is attached.

const WORKERS = {
  project: () => new Worker(new URL('./project.worker.ts', import.meta.url), { type: 'module' }),
  image: () => new Worker(new URL('./image.worker.ts', import.meta.url), { type: 'module' }),
  kernel: () => new Worker(new URL('./kernel.worker.ts', import.meta.url), { type: 'module' }),
  model: () => new Worker(new URL('./model.worker.ts', import.meta.url), { type: 'module' }),
  examiner: () => new Worker(new URL('./examiner.worker.ts', import.meta.url), { type: 'module' }),
  training: () => new Worker(new URL('./training.worker.ts', import.meta.url), { type: 'module' }),
  learning: () => new Worker(new URL('./learning.worker.ts', import.meta.url), { type: 'module' }),
};

export interface Launch {
  name: keyof typeof WORKERS;
  /** The worker answers here, so its calls never pass through the page. */
  calls: MessagePort;
  /** Carries an error's message one way, and the order to stop the other. */
  control: MessagePort;
}

/** Returns a function that stops the worker, and all that it asked for. */
export function launch({ name, calls, control }: Launch): () => void {
  const worker = WORKERS[name]();
  const helpers: (() => void)[] = [];
  function stop() {
    worker.terminate();
    control.close();
    for (const stopHelper of helpers) stopHelper();
  }
  worker.postMessage(calls, [calls]);
  worker.onmessage = ({ data }: MessageEvent<Launch>) => helpers.push(launch(data));
  worker.onerror = (event) => {
    event.preventDefault();
    control.postMessage(event.message);
  };
  control.onmessage = stop;
  return stop;
}
