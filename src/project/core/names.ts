export const LONGEST_NAME = 200;

export function checkedName(typed: string): string {
  const name = typed.normalize('NFC').trim();
  if (name.length > LONGEST_NAME) throw new Error(`A name can have at most ${LONGEST_NAME} characters.`);
  return name;
}
