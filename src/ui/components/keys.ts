import { isForField } from './fields.ts';

/** Whether a key press is meant for this element: not typing, and not behind a dialog. */
export function reaches(event: KeyboardEvent, element: Element): boolean {
  // One dialog may open over another. The top one has the focus, unless a click has just dropped it.
  const open = [...document.querySelectorAll('dialog[open]')];
  const dialog = open.findLast((one) => one.contains(document.activeElement)) ?? open.at(-1);
  return !event.defaultPrevented && !isForField(event) && (!dialog || dialog.contains(element));
}

/** Shortcuts read like `A`, `Enter` or `Ctrl+Shift+Z`; Ctrl stands for Command too. A held key counts once. */
export function matches(event: KeyboardEvent, shortcut: string): boolean {
  const parts = shortcut.toLowerCase().split(/\+(?=.)/);
  const control = event.ctrlKey || event.metaKey;
  // Enter on a focused control is that control's.
  if (event.key === 'Enter' && event.target instanceof Element && event.target.matches('a, button, summary'))
    return false;
  return (
    event.key.toLowerCase() === parts.at(-1) &&
    control === parts.includes('ctrl') &&
    (!control || event.shiftKey === parts.includes('shift')) &&
    !event.altKey &&
    !event.repeat
  );
}
