/**
 * The kind of file that labels came from.
 * - `ecotaxa`: EcoTaxa's validated labels, which are not to be sent back there.
 * - `record`: a table or tree that says which of its labels are validated, as Baleen's exports do.
 * - `list`: a table that does not say so.
 *
 * An enclosed file came along with its images, or waited for them.
 */
export const SOURCE_KINDS = ['ecotaxa', 'record', 'list', 'enclosed record', 'enclosed list'] as const;

export type SourceKind = (typeof SOURCE_KINDS)[number];

/** The person dropped the file on its own, so it is meant to correct what other files said. */
export const isCorrection = (kind?: SourceKind): boolean => kind === 'record' || kind === 'list';

export const hasNoStatus = (kind?: SourceKind): boolean => kind === 'list' || kind === 'enclosed list';
