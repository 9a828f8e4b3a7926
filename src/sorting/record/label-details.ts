import { omit } from 'es-toolkit';
import { lastName } from './paths.ts';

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
  /** Its AphiaID was given under this earlier name, and stays out of an archive until the person confirms it. */
  formerName?: string;
}

/** They belong together, so none is used beside another id. */
const WORMS_DETAILS = ['aphiaId', 'scientificName', 'kingdom'] as const;

/** What imported taxonomies say of a label. It gives nothing for a label whose name they do not have. */
export type ImportedDetails = (label: string) => LabelDetails | undefined;

/**
 * The details of the last of `line`, the labels from the top of the tree down. What was typed comes before what was
 * imported. Being living and the kingdom are inherited. An id is not, since it would name another taxon.
 */
export function detailsOf(line: string[], typed: Map<string, LabelDetails>, imported: ImportedDetails): LabelDetails {
  const label = line.at(-1);
  const upwards = line.toReversed();
  const stated = typed.get(label) ?? {};
  const known = imported(label) ?? {};
  const own: LabelDetails =
    stated.formerName && known.aphiaId ? omit(stated, [...WORMS_DETAILS, 'formerName']) : stated;
  const typedAbove = upwards.slice(1).map((above) => typed.get(above));
  const importedAbove = upwards.slice(1).map(imported);
  const kingdomAbove = [...typedAbove, ...importedAbove].find((details) => details?.kingdom)?.kingdom;
  // Ctenophora is a comb jelly, but under the diatoms it is a diatom.
  const isHomonym = !!kingdomAbove && !!known.kingdom && kingdomAbove.toLowerCase() !== known.kingdom.toLowerCase();
  const hasOwnId = !!own.aphiaId && own.aphiaId !== known.aphiaId;
  const listed: LabelDetails = isHomonym || hasOwnId ? omit(known, WORMS_DETAILS) : known;
  const statements = [own, ...typedAbove, listed, ...importedAbove];
  return {
    ecotaxaId: own.ecotaxaId ?? listed.ecotaxaId,
    aphiaId: own.aphiaId ?? listed.aphiaId,
    formerName: own.formerName,
    scientificName: own.scientificName ?? listed.scientificName,
    kingdom: statements.find((details) => details?.kingdom)?.kingdom,
    isLiving: statements.find((details) => details?.isLiving !== undefined)?.isLiving,
  };
}

/** Without what is not known, and nothing if that is all. */
export function knownDetails(details: LabelDetails): LabelDetails | undefined {
  const known = Object.entries(details).filter(([, value]) => value !== undefined);
  return known.length > 0 ? Object.fromEntries(known) : undefined;
}

/** The details that a label takes along when its last name changes. */
export function underNewName(details: LabelDetails, from: string, to: string): LabelDetails {
  const givenUnder = details.formerName ?? lastName(from);
  const isOtherName = givenUnder.toLowerCase() !== lastName(to).toLowerCase();
  return details.aphiaId && isOtherName ? { ...details, formerName: givenUnder } : omit(details, ['formerName']);
}

/** What WoRMS lists is living, unless something says otherwise. */
export const countsAsLiving = ({ isLiving, aphiaId }: LabelDetails): boolean => isLiving ?? !!aphiaId;
