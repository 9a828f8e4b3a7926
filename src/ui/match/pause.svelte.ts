const PAUSE_MS = 700;

/** A key that is pressed twice must not also decide about what comes next, which can be there within a tenth of a second. */
export class Pause {
  isOn = $state(false);
  private timer?: ReturnType<typeof setTimeout>;

  start(): void {
    clearTimeout(this.timer);
    this.isOn = true;
    this.timer = setTimeout(() => (this.isOn = false), PAUSE_MS);
  }
}
