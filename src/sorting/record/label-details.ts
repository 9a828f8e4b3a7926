/** A label's ids in outside systems, and whether it is living. What is not known is left out. */
export interface LabelDetails {
  ecotaxaId?: string;
  /** Its id in the World Register of Marine Species. */
  aphiaId?: string;
  /** The name that goes with that id, if the label is not it. */
  scientificName?: string;
  kingdom?: string;
  isLiving?: boolean;
  /** Its EcoTaxa id is that of the taxon that it was named after before. The new name may mean something else. */
  isCarried?: boolean;
}

/** What imported taxonomies say of a label. It gives nothing for a label whose name they do not have. */
export type ImportedDetails = (label: string) => LabelDetails | undefined;

/**
 * The details of the last of `line`, the labels from the top of the tree down. What was typed comes before what was
 * imported. Being living and the kingdom are inherited. An id is not, since it would name another taxon.
 */
export function detailsOf(line: string[], typed: Map<string, LabelDetails>, imported: ImportedDetails): LabelDetails {
  const label = line.at(-1);
  const upwards = line.toReversed();
  const statements = [...upwards.map((above) => typed.get(above)), ...upwards.map(imported)];
  const typedId = typed.get(label)?.aphiaId;
  const hasOwnId = !!typedId && typedId !== imported(label)?.aphiaId;
  return {
    ecotaxaId: typed.get(label)?.ecotaxaId ?? imported(label)?.ecotaxaId,
    aphiaId: typed.get(label)?.aphiaId ?? imported(label)?.aphiaId,
    // An imported name belongs to the imported id.
    scientificName: typed.get(label)?.scientificName ?? (hasOwnId ? undefined : imported(label)?.scientificName),
    kingdom: statements.find((details) => details?.kingdom)?.kingdom,
    isLiving: statements.find((details) => details?.isLiving !== undefined)?.isLiving,
  };
}

/** Without what is not known, and nothing if that is all. */
export function knownDetails(details: LabelDetails): LabelDetails | undefined {
  const known = Object.entries(details).filter(([, value]) => value !== undefined);
  return known.length > 0 ? Object.fromEntries(known) : undefined;
}

/** What WoRMS lists is living, unless something says otherwise. */
export const countsAsLiving = ({ isLiving, aphiaId }: LabelDetails): boolean => isLiving ?? !!aphiaId;
