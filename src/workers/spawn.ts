import { expose, wrap, type Remote } from 'comlink';
import type { Launch } from './launch.ts';

export interface Spawned<Api> {
  /** Runs calls on the worker. Rejects if the worker fails or is stopped, which Comlink alone never notices. */
  call<T>(work: (api: Remote<Api>) => Promise<T>): Promise<T>;
  stop(): void;
}

/** What a worker's script ends with. */
export function answer(api: object): void {
  // ONNX Runtime's threads may run the script too, and their first message is no port.
  addEventListener('message', ({ data }) => data instanceof MessagePort && expose(api, data), { once: true });
}

const askPage = (launch: Launch) => postMessage(launch, { transfer: [launch.calls, launch.control] });

export function spawn<Api>(
  name: Launch['name'],
  onFailure?: () => void,
  start: (launch: Launch) => unknown = askPage,
): Spawned<Api> {
  const [calls, control] = [new MessageChannel(), new MessageChannel()];
  start({ name, calls: calls.port2, control: control.port2 });
  const api = wrap<Api>(calls.port1);
  const waiting = new Set<(error: Error) => void>();
  let failure: Error | undefined;

  function end(message: string): void {
    failure ??= new Error(message);
    control.port1.postMessage('stop');
    for (const { port1 } of [calls, control]) port1.close();
    for (const reject of waiting) reject(failure);
    waiting.clear();
  }
  control.port1.onmessage = ({ data: message }: MessageEvent<string | undefined>) => {
    end(
      `A background task stopped${message ? ` (${message})` : ''}. Try again, or else reload the page. Your work is saved.`,
    );
    onFailure?.();
  };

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
