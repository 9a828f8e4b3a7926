/** Two taps this close in time and place are one double tap. */
const DOUBLE_TAP_MS = 400;
const DOUBLE_TAP_PX = 30;

/** Controls where every click of a quick run is meant, such as Undo. */
const REPEATING = '[data-repeats], label, summary';

let isMouse = true;
let last: { click: MouseEvent; repeating: Element | null } | undefined;

/** The system counts a mouse's clicks. Not every browser counts taps, so those are timed. */
function followsOn(click: MouseEvent, earlier: MouseEvent): boolean {
  if (isMouse) return click.detail > 1;
  const distance = Math.hypot(click.clientX - earlier.clientX, click.clientY - earlier.clientY);
  return click.timeStamp - earlier.timeStamp < DOUBLE_TAP_MS && distance < DOUBLE_TAP_PX;
}

/** Tells assistive software that the button under the finger takes no tap just now. */
function markResting(tap: MouseEvent): void {
  if (last?.click !== tap || performance.now() - tap.timeStamp > DOUBLE_TAP_MS) return;
  const button = document.elementFromPoint(tap.clientX, tap.clientY)?.closest('button');
  button?.setAttribute('aria-disabled', 'true');
  requestAnimationFrame(() => {
    button?.removeAttribute('aria-disabled');
    markResting(tap);
  });
}

function onpointerdown({ pointerType }: PointerEvent): void {
  const wasMouse = isMouse;
  isMouse = pointerType === 'mouse';
  if (isMouse !== wasMouse) last = undefined;
}

/** The second press would move the focus to whatever it lands on, where Space or Enter would then act. */
function onmousedown(press: MouseEvent): void {
  if (!last) return;
  const followsButton = (last.click.target as Element).closest('button, a') !== null;
  if (followsButton && followsOn(press, last.click)) press.preventDefault();
}

function onclick(click: MouseEvent): void {
  // A key or a script made this click.
  if (click.detail === 0) return;
  const repeating = (click.target as Element).closest(REPEATING);
  const isSecondClick = last !== undefined && followsOn(click, last.click);
  const repeatsControl = repeating !== null && repeating === last?.repeating;
  const isMeant = !isSecondClick || repeatsControl;
  last = { click, repeating: isMeant ? repeating : null };
  if (!isMouse && !last.repeating) markResting(click);
  if (isMeant) return;
  click.preventDefault();
  click.stopImmediatePropagation();
}

/**
 * Drops the second click of a double click or tap, wherever it lands.
 * By then the next page, or another button, is under the pointer, and the person has not looked at it.
 */
export function ignoreDoubleClicks(): void {
  window.addEventListener('pointerdown', onpointerdown, { capture: true });
  window.addEventListener('mousedown', onmousedown, { capture: true });
  window.addEventListener('click', onclick, { capture: true });
}
