export const isBlank = (cell: string): boolean => /^(|#?n\/?a|nan|null|none|unknown|[-–—?]+|0000:00:00.*)$/i.test(cell);

const UNIDENTIFIED =
  /^(new|unk|unknown|unid|unidentified|unassigned|unmatched|unmarked)(whale|individual|animal|id)?$/i;
const NO_ID = /^(-1|_+|tb[acd]|noid|nomatch|notidentified)$/i;

/** What catalogues write for an animal that nobody has identified. Two such photos are not one animal. */
export function isPlaceholder(id: string): boolean {
  const joined = id.replace(/(?<=[a-z])[\s_-]/gi, '');
  return isBlank(id) || UNIDENTIFIED.test(joined) || NO_ID.test(joined);
}
