import type { TableFile } from './table-rows.ts';
import { readTable, unlessColumnsMissing, type OnUnusable } from './table.ts';

export interface Taxon {
  name: string;
  /** EcoTaxa's, or empty. */
  id: string;
  /** Its id in WoRMS, if it has one. */
  aphiaId?: string;
  /** The names of the taxa above it, from the top down, where they are known. */
  lineage?: string[];
}

export const taxonId = (cell: string): string => cell.match(/^(\d+)([.,]0*)?$/)?.[1] ?? '';

const WORMS_PREFIX = /^(urn:lsid:marinespecies\.org:taxname:|https?:\/\/(www\.)?marinespecies\.org\/.*[?&]id=)/i;

/** An AphiaID, given as a number, an LSID or the address of its page. Empty for anything else. */
export const aphiaIdIn = (cell: string): string => taxonId(cell.replace(WORMS_PREFIX, ''));

/** EcoTaxa tells taxa of one name apart as `egg<Actinopterygii`. */
const ownName = (name: string) => name.split('<')[0].trim().toLowerCase();

/** A taxon, and each one above it in a lineage like `living>Eukaryota>Metazoa`, which may end with the taxon itself. */
export function taxaIn(name: string, id: string, lineage: string): Taxon[] {
  const names = lineage.split('>').flatMap((part) => part.trim() || []);
  if (names.length === 0) return [{ name, id: taxonId(id) }];
  const endsWithItself = ownName(names.at(-1)) === ownName(name);
  const inLineage = names.map((other, depth) => ({ name: other, id: '', lineage: names.slice(0, depth) }));
  return [{ name, id: taxonId(id), lineage: endsWithItself ? names.slice(0, -1) : names }, ...inLineage];
}

/** A table of taxa, whose hierarchy is in a column of parents' ids or of lineages, if it has one. */
export async function readTaxonomy(
  file: TableFile,
  onUnusable?: (line: number, name: string, reason: string) => void,
): Promise<{ rows: number; taxa: Taxon[] }> {
  const headings = {
    name: ['displayname', 'name', 'taxonname', 'categoryname', 'scientificname'],
    id: ['categoryid', 'taxonid', 'ecotaxaid', 'id'],
    parent: ['parentid', 'parent', 'parentnameusageid'],
    aphia: ['aphiaid', 'wormsid', 'lsid', 'scientificnameid'],
    lineage: ['lineage', 'hierarchy'],
  };
  const leaveOut: OnUnusable<keyof typeof headings> = ({ line, cells }, why) => onUnusable?.(line, cells.name, why);
  // Either kind of id will do.
  const { rows } =
    (await unlessColumnsMissing(readTable(file, headings, ['id', 'parent', 'lineage'], leaveOut))) ??
    (await readTable(file, headings, ['aphia', 'parent', 'lineage'], leaveOut));
  for (const { line, cells } of rows) {
    if (!cells.name) onUnusable?.(line, cells.id, 'It has no name.');
  }
  const taxa = rows.map(({ cells }) => cells).filter(({ name }) => name);
  const keyOf = (cell: string) => taxonId(cell) || cell;
  const byKey = new Map([
    ...taxa.map((taxon) => [taxon.name, taxon] as const),
    ...taxa.map((taxon) => [keyOf(taxon.id || taxon.aphia), taxon] as const),
  ]);

  function lineageOf(taxon: (typeof taxa)[number]): string[] {
    // A set ends the climb where a table's parents go round in a circle.
    const chain = new Set([taxon]);
    for (const { parent } of chain) {
      const above = parent ? byKey.get(keyOf(parent)) : undefined;
      if (above) chain.add(above);
    }
    return Array.from(chain, ({ name }) => name)
      .slice(1)
      .reverse();
  }
  const withLineages = taxa.flatMap((taxon) => {
    const aphiaId = aphiaIdIn(taxon.aphia) || (WORMS_PREFIX.test(taxon.id) ? aphiaIdIn(taxon.id) : '');
    const [own, ...above] = taxon.parent
      ? [{ name: taxon.name, id: taxonId(taxon.id), lineage: lineageOf(taxon) }]
      : taxaIn(taxon.name, taxon.id, taxon.lineage);
    return [aphiaId ? { ...own, aphiaId } : own, ...above];
  });
  return { rows: taxa.length, taxa: withLineages };
}
