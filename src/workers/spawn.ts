import { wrap, type Remote } from 'comlink';

export interface Spawned<Api> {
  /** Runs calls on the worker. Rejects if the worker fails or is stopped, which Comlink alone never notices. */
  call<T>(work: (api: Remote<Api>) => Promise<T>): Promise<T>;
  stop(): void;
}

export function spawn<Api>(worker: Worker, onFailure?: () => void): Spawned<Api> {
  const api = wrap<Api>(worker);
  const waiting = new Set<(error: Error) => void>();
  let failure: Error | undefined;

  function end(message: string): void {
    failure ??= new Error(message);
    worker.terminate();
    for (const reject of waiting) reject(failure);
    waiting.clear();
  }
  worker.addEventListener('error', (event) => {
    // Otherwise the error would go on to end the worker that started this one.
    event.preventDefault();
    const { message } = event;
    end(
      `A background task stopped${message ? ` (${message})` : ''}. Try again, or else reload the page. Your work is saved.`,
    );
    onFailure?.();
  });

  return {
    call: (work) =>
      new Promise((resolve, reject) => {
        if (failure) return reject(failure);
        waiting.add(reject);
        void work(api)
          .then(resolve, reject)
          .finally(() => waiting.delete(reject));
      }),
    stop: () => end('The background task was stopped.'),
  };
}
