// Web Locks tell tabs about each other. The writer token is what protects the data, so plain HTTP, which has no locks,
// does without them.

/** A reloading page's worker may hold a lock a moment longer. */
const PATIENCE_MS = 1500;

type Release = () => void;

/** Resolves to nothing if another tab holds the lock and it is not to be stolen. */
function request(name: string, steal: boolean, onLost: () => void): Promise<Release | undefined> {
  const locks = (globalThis.navigator as Partial<Navigator> | undefined)?.locks;
  if (!locks) return Promise.resolve(() => undefined);
  return new Promise((resolve) => {
    let held = false;
    const options = steal ? { steal } : { signal: AbortSignal.timeout(PATIENCE_MS) };
    locks
      .request(name, options, () => {
        held = true;
        return new Promise<void>((release) => resolve(release));
      })
      .catch(() => (held ? onLost() : resolve(undefined)));
  });
}

export interface ProjectLock {
  /** The project has left the screen. Its jobs go on until another tab wants it, which then need not ask. */
  leave(): void;
  release(): void;
}

/** Resolves to nothing if another tab has the project on screen, unless `takeOver` is set. */
export async function lockProject(
  project: string,
  { takeOver = false, onLost = () => undefined }: { takeOver?: boolean; onLost?: () => void } = {},
): Promise<ProjectLock | undefined> {
  const releaseScreen = await request(`baleen/${project}`, takeOver, onLost);
  if (!releaseScreen) return;
  const releaseWork = await request(`baleen/${project}/work`, true, onLost);
  return {
    leave: releaseScreen,
    release() {
      releaseScreen();
      releaseWork?.();
    },
  };
}
