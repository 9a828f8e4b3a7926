import type { ImageDetails } from '../../project/sort/labels/browsing.ts';

/** Such as “validated, from haul.csv on 2 Mar 2026”. */
export function provenance({ isValidated, given }: NonNullable<ImageDetails['cluster']>): string {
  const authors = {
    person: 'by you',
    folder: 'by its folder',
    colleague: `from ${given.source ?? 'a colleague'}`,
    file: `from ${given.source ?? 'a file'}`,
  };
  const day = given.at ? ` on ${new Date(given.at).toLocaleDateString('en-GB', { dateStyle: 'medium' })}` : '';
  return `${isValidated ? 'validated' : 'predicted'}, ${authors[given.by]}${day}`;
}
