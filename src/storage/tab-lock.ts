/** A reloading page's worker may hold the lock a moment longer. */
const PATIENCE_MS = 1500;

/**
 * Tells tabs about each other: resolves to a release function, or to nothing if another tab has the project.
 * The writer token is what protects the data, so plain HTTP, which has no Web Locks, does without this.
 */
export function lockProject(project: string, steal: boolean, onLost: () => void): Promise<(() => void) | undefined> {
  const { locks } = navigator as Partial<Navigator>;
  if (!locks) return Promise.resolve(() => undefined);
  return new Promise((resolve) => {
    let held = false;
    const options = steal ? { steal } : { signal: AbortSignal.timeout(PATIENCE_MS) };
    locks
      .request(`baleen/${project}`, options, () => {
        held = true;
        return new Promise<void>((release) => resolve(release));
      })
      .catch(() => (held ? onLost() : resolve(undefined)));
  });
}
