import filenamify from 'filenamify/browser';

/** Gives each text a name of its own that is safe on any file system, where case may not count. */
export function safeNames(): (text: string, ending?: string) => string {
  const taken = new Map<string, number>();
  return (text, ending = '') => {
    const stem = filenamify(text, { replacement: '_', maxLength: 120 }).replace(/^[. ]+|[. ]+$/g, '_') || '_';
    const first = (stem + ending).toLowerCase();
    let name = stem + ending;
    while (taken.has(name.toLowerCase())) {
      taken.set(first, taken.get(first)! + 1);
      name = `${stem} (${taken.get(first)})${ending}`;
    }
    taken.set(name.toLowerCase(), 1);
    return name;
  };
}
