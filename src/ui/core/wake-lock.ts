/** Keeps the screen on until the returned function is called. The browser lets go whenever the tab is hidden. */
export function keepAwake(): () => void {
  let lock: Promise<WakeLockSentinel | undefined> | undefined;
  function take() {
    if (!document.hidden) lock = (navigator as Partial<Navigator>).wakeLock?.request().catch(() => undefined);
  }
  take();
  document.addEventListener('visibilitychange', take);
  return () => {
    document.removeEventListener('visibilitychange', take);
    void lock?.then((held) => held?.release());
  };
}
