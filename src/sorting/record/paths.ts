/** The names in a label, from the top down. Text that the tree would not give back as it is stays one name. */
export function splitLabel(label: string): string[] {
  const names = label.split('/');
  const isPath = names.every((name, i) => name && name === name.trim() && name !== names[i - 1]);
  return isPath ? names : [label];
}

/** The labels from the top of the tree down to this one: `Copepoda`, then `Copepoda/Calanus`. */
export function labelsDownTo(label: string): string[] {
  const names = splitLabel(label);
  return names.map((_, depth) => names.slice(0, depth + 1).join('/'));
}

/** Typed text without the spaces around its names. */
export function tidyPath(typed: string): string {
  return typed
    .trim()
    .normalize('NFC')
    .replace(/\s*\/\s*/g, '/');
}

export const lastName = (label: string): string => splitLabel(label).at(-1);
