import { group } from 'd3-array';
import { searchName, type WormsMatch } from '../../../formats/worms.ts';
import type { Taxon } from '../../../formats/taxonomy.ts';
import type { LabelDetails } from '../../../sorting/record/label-details.ts';
import { splitLabel } from '../../../sorting/record/paths.ts';
import type { Taxa } from '../../../storage/schema.ts';
import type { Single } from '../../../storage/table.ts';

export const CATEGORY = 'object_annotation_category';
export const CATEGORY_ID = 'object_annotation_category_id';
export const STATUS = 'object_annotation_status';

/** The roots of EcoTaxa's tree. */
const IS_LIVING = new Map([
  ['living', true],
  ['biota', true],
  ['not-living', false],
]);

/** WoRMS's kingdoms, by the names that stand for them in EcoTaxa's tree too. */
const KINGDOMS = new Map([
  ...['Animalia', 'Chromista', 'Plantae', 'Protozoa', 'Fungi', 'Bacteria', 'Archaea'].map(
    (name) => [name.toLowerCase(), name] as const,
  ),
  ['metazoa', 'Animalia'],
  ['harosa', 'Chromista'],
  ['archaeplastida', 'Plantae'],
]);

const onlyOne = (ids: string[] = []) => (ids.length === 1 ? ids[0] : undefined);

/** The taxa that imported tables have named. Like EcoTaxa, it compares names without regard to case. */
export class Taxonomy {
  private constructor(
    private taxa: Taxa,
    private readonly store: Single<Taxa>,
  ) {}

  static async open(store: Single<Taxa>): Promise<Taxonomy> {
    return new Taxonomy((await store.get()) ?? (new Map() as Taxa), store);
  }

  get names(): string[] {
    return Array.from(this.taxa.values(), ({ name }) => name);
  }

  /** How the name is written, if it is a known taxon. */
  spellingOf(name: string): string | undefined {
    return this.taxa.get(name.toLowerCase())?.name;
  }

  /** The taxa above it, from the top down. */
  lineageOf(name: string): string[] {
    return this.taxa.get(name.toLowerCase())?.lineage ?? [];
  }

  /** What is known of the label's own name. The ids of the names above it are not its ids. */
  detailsOf(label: string): LabelDetails | undefined {
    const whole = label.toLowerCase();
    const [name, parent] = splitLabel(whole).reverse();
    const known = this.taxa.get(whole) ?? this.taxa.get(`${name}<${parent}`) ?? this.taxa.get(name);
    const isLiving = IS_LIVING.get(known?.lineage?.at(0)?.toLowerCase() ?? name);
    if (!known && isLiving === undefined) return;
    const aphiaId = onlyOne(known?.aphiaIds);
    const kingdom = [...(known?.lineage ?? []), name].map((taxon) => KINGDOMS.get(taxon.toLowerCase())).find(Boolean);
    const listed = { aphiaId, scientificName: aphiaId && searchName(known!.name), kingdom };
    const worms = known?.worms ?? this.taxa.get(name)?.worms ?? listed;
    return { ecotaxaId: onlyOne(known?.ids), ...worms, kingdom: worms.kingdom ?? kingdom, isLiving };
  }

  /** Takes WoRMS's answer for those names, and for the labels that were asked about under them. It replaces any earlier. */
  async addMatches(matches: WormsMatch[], labels: string[]): Promise<void> {
    const names = labels.flatMap((label) => (this.spellingOf(label) ? [label] : splitLabel(label)));
    const byAsked = group(new Set(names), (name) => searchName(name).toLowerCase());
    const known = new Map(this.taxa);
    for (const { asked, lineage, ...worms } of matches) {
      for (const name of byAsked.get(asked.toLowerCase()) ?? [asked]) {
        const old = known.get(name.toLowerCase()) ?? { name, ids: [] };
        const isPlaced = !!old.lineage?.length && (!old.worms || old.ids.length > 0);
        known.set(name.toLowerCase(), { ...old, worms, lineage: isPlaced ? old.lineage : lineage });
      }
      // A label above it takes its place in the same tree, whether or not it was asked about.
      lineage.forEach((above, depth) => {
        for (const name of byAsked.get(above.toLowerCase()) ?? []) {
          if (!known.has(name.toLowerCase()))
            known.set(name.toLowerCase(), { name, ids: [], lineage: lineage.slice(0, depth) });
        }
      });
    }
    await this.store.put(known);
    this.taxa = known;
  }

  /** The name of the taxon that came with this EcoTaxa id. */
  nameOf(id: string): string | undefined {
    return [...this.taxa.values()].find(({ ids }) => ids.includes(id))?.name;
  }

  async add(taxa: Taxon[]): Promise<void> {
    if (taxa.length === 0) return;
    const known = new Map(this.taxa);
    for (const { name, id, aphiaId, lineage } of taxa.filter((taxon) => taxon.name)) {
      const old = known.get(name.toLowerCase()) ?? { name, ids: [] };
      const ids = id && !old.ids.includes(id) ? [...old.ids, id] : old.ids;
      // A name that also stands above other taxa keeps the lineage that came with its id.
      known.set(name.toLowerCase(), {
        ...old,
        ids,
        aphiaIds: aphiaId ? [...new Set(old.aphiaIds).add(aphiaId)] : old.aphiaIds,
        lineage: id ? (lineage ?? old.lineage) : (old.lineage ?? lineage),
      });
    }
    await this.store.put(known);
    this.taxa = known;
  }

  /**
   * The taxon of the last of these names, alone or in EcoTaxa's spelling `child<parent`. A name that came with two ids
   * gets neither, and EcoTaxa then asks.
   */
  taxonOf(names: string[]): Taxon | undefined {
    const [name, parent] = names.map((text) => text.toLowerCase()).reverse();
    const known = this.taxa.get(`${name}<${parent}`) ?? this.taxa.get(name);
    return known && { name: known.name, id: onlyOne(known.ids) ?? '' };
  }
}
