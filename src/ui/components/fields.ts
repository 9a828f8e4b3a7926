const TEXT_FIELD = 'textarea, input:not([type=checkbox], [type=radio], [type=range], [type=file])';
const MENU_OR_SLIDER = 'select, input[type=range]';
/** The keys that work a menu or a slider. */
const ADJUSTING = /^(Arrow.+|Page.+|Home|End| )$/;

export type TextField = HTMLInputElement | HTMLTextAreaElement;

/** The text that a field had before the present typing began. */
const untyped = new WeakMap<EventTarget, string>();
/** The menu or slider that the pointer gave the focus to. */
let pointedAt: Element | null = null;
let isKeyDown = false;

const is = (target: EventTarget | null, selector: string) => target instanceof Element && target.matches(selector);

/** Whether the focused field needs this key. A menu or slider needs a few, and only if it was reached by keyboard. */
export function isForField({ target, key }: KeyboardEvent): boolean {
  return is(target, TEXT_FIELD) || (is(target, MENU_OR_SLIDER) && target !== pointedAt && ADJUSTING.test(key));
}

/**
 * The browser gives a new dialog's first control the focus, and with it the keys. Only a dialog with no keys of its
 * own is left that way, and never with a menu or slider, which a stray arrow key would change.
 */
export function focusDialog(dialog: HTMLDialogElement): void {
  const hasOwnKeys = !!dialog.querySelector('[aria-keyshortcuts]');
  if (hasOwnKeys || is(document.activeElement, MENU_OR_SLIDER)) dialog.focus();
  dialog.toggleAttribute('data-for-typing', is(document.activeElement, TEXT_FIELD));
}

function rememberText({ target }: Event): void {
  if (is(target, TEXT_FIELD) && !untyped.has(target!)) untyped.set(target!, (target as TextField).value);
}

function abandonTyping(event: KeyboardEvent): void {
  if (event.key !== 'Escape' || event.isComposing || !is(event.target, TEXT_FIELD)) return;
  const field = event.target as TextField;
  if (untyped.has(field)) {
    field.value = untyped.get(field)!;
    field.dispatchEvent(new Event('input', { bubbles: true }));
  }
  field.blur();
  // Only a dialog that is there for the typing closes with it.
  if (!field.closest('dialog[data-for-typing]')) event.preventDefault();
}

function onchange({ target }: Event): void {
  untyped.delete(target!);
  if (is(target, MENU_OR_SLIDER) && !isKeyDown) (target as HTMLElement).blur();
}

function onfocusout({ target }: Event): void {
  untyped.delete(target!);
  if (target === pointedAt) pointedAt = null;
}

function onpointerdown({ target }: Event): void {
  const element = target as Element;
  pointedAt = element.closest('label')?.control ?? element.closest(MENU_OR_SLIDER);
  isKeyDown = false;
}

/** In every field, Escape abandons the typing. Every menu and slider gives the keys back once it has been used. */
export function watchFields(): void {
  const early = { capture: true };
  window.addEventListener('beforeinput', rememberText, early);
  window.addEventListener('keydown', abandonTyping, early);
  window.addEventListener('keydown', () => (isKeyDown = true), early);
  window.addEventListener('keyup', () => (isKeyDown = false), early);
  window.addEventListener('pointerdown', onpointerdown, early);
  window.addEventListener('focusout', onfocusout, early);
  window.addEventListener('change', onchange);
}
