import { MatchState, pairKey, photosIn, type Facts, type MatchDecision } from '../../matching/decisions.ts';
import { IdentityGraph } from '../../matching/identity-graph.ts';
import type { Finding } from '../../matching/locating.ts';
import type { MatchOptions } from '../../matching/methods.ts';
import type { Plane } from '../../math/simd.ts';
import { wholeBox, type Box } from '../../math/box.ts';
import type { Applied, Attachment, MatchSettings, Origin } from '../../storage/schema.ts';
import { Journal } from '../core/journal.ts';
import { Project } from '../project.ts';
import { keepDetails } from './crops/details.ts';
import { startFinding } from './crops/finding.ts';
import { startMatching } from './search/matching.ts';
import { packPairs } from './review/packs.ts';
import { burstPass } from './search/results.ts';
import { SearchLog } from './search/search-log.ts';
import { takeTable } from './exchange/tables.ts';

export interface Crop {
  id: string;
  /** The photo's position, and its key in hexadecimal. */
  image: number;
  photo: string;
  box: Box;
  /** Names the pixels, so whatever was computed from them is kept until they change. */
  signature: string;
  /** Its full-resolution pixels are stored beside the photo's preview. */
  detailed: boolean;
  aside: boolean;
  /** The box is the finder's, and not the person's. */
  proposed: boolean;
  mask?: Plane;
}

export const boxSignature = (photo: string, { x0, y0, x1, y1, rotate }: Box) =>
  `${photo} ${x0} ${y0} ${x1} ${y1} ${rotate}`;

export class MatchProject extends Project<MatchSettings> {
  readonly searches = new SearchLog(this.database);
  /** How to read the files dropped since the project was opened, by photo. */
  readonly originals = new Map<string, () => Promise<Uint8Array<ArrayBuffer>>>();
  /** The boxes whose full-resolution pixels are stored. */
  readonly details = new Set<string>();
  /** Proposed boxes by photo, and the masks of drawn ones by their signature. */
  readonly findings = new Map<string, Finding>();
  /** How many photos had a drawn box when the finder last learned, and whether its network was out of reach. */
  taughtBy = 0;
  finderIsMissing = false;
  /** The person asked for finding or matching, so photos that were matched whole may get a box too. */
  findsInMatched = false;
  private readonly knownCrops = new Map<boolean, { stamp: string; framing: object; crops: Map<string, Crop> }>();
  private knownGraph?: { time: number; crops: Map<string, Crop>; graph: IdentityGraph };
  private readonly knownOrigins: Origin[] = [];

  readonly journal = new Journal<MatchState, MatchDecision>(
    this.decisions,
    {
      fold: (decisions) => new MatchState(decisions),
      store: (decision) => decision,
      revive: (stored) => stored as MatchDecision,
      reset: { verb: 'reset', changes: [] },
      tally: ({ verdicts }) => [...verdicts.values()].filter(({ verdict }) => verdict === 'same').length,
    },
    this.settings.device,
    this.changed,
  );

  async load(): Promise<void> {
    await this.journal.load();
    for (const signature of await this.database.read.getAllKeys('details')) this.details.add(signature);
    const { store } = this.database.read.transaction('findings');
    const [keys, findings] = await Promise.all([store.getAllKeys(), store.getAll()]);
    keys.forEach((key, i) => this.findings.set(key, findings[i]));
    await this.searches.of(burstPass(this.settings.options.preset));
    this.taughtBy = (await this.database.read.get('finder', 'project'))?.corrections ?? 0;
  }

  carryOn(): void {
    keepDetails(this);
    startFinding(this);
    if (this.settings.matching) startMatching(this);
  }

  countAwaited(): number {
    const changes = this.journal.history.standing().flatMap((decision) => decision.changes);
    const named = new Set(changes.flatMap(photosIn));
    return [...named].filter((photo) => this.images.find(BigInt(`0x${photo}`)) === undefined).length;
  }

  override linkOriginal(key: bigint, read: () => Promise<Uint8Array<ArrayBuffer>>): void {
    this.originals.set(key.toString(16), read);
  }

  async attach({ kind, files }: Attachment): Promise<Applied> {
    if (kind !== 'table') throw new Error('Features and trees are for sorting, and this project matches.');
    return { problems: await takeTable(this, files[0]) };
  }

  /** Every crop by id, in an order that does not depend on file names. */
  get crops(): Map<string, Crop> {
    return this.cropsFor(this.settings.options);
  }

  get findsAnimals(): boolean {
    return this.settings.options.mask !== false;
  }

  get graph(): IdentityGraph {
    const [{ time, state }, { crops }] = [this.journal, this];
    if (this.knownGraph?.time !== time || this.knownGraph.crops !== crops)
      this.knownGraph = { time, crops, graph: new IdentityGraph(crops.keys(), state) };
    return this.knownGraph.graph;
  }

  /** Where each photo came from, and what its file says. */
  async origins(): Promise<Origin[]> {
    for (let image = this.knownOrigins.length; image < this.images.count; image++)
      this.knownOrigins[image] = await this.images.origin(image);
    return this.knownOrigins;
  }

  override async readFacts(bytes: Uint8Array<ArrayBuffer>): Promise<Facts> {
    return (await import('../../formats/exif.ts')).readExif(bytes);
  }

  async answers(): Promise<[string, string][]> {
    const { verdicts } = this.journal.state;
    const asked = this.settings.pack
      ? await packPairs(this)
      : Array.from(verdicts, ([key, pair]) => ({ key, ...pair }));
    return asked.flatMap(({ key, a, b }) =>
      verdicts.has(pairKey(a, b)) ? [[key, verdicts.get(pairKey(a, b))!.verdict]] : [],
    );
  }

  concerns(subject: string): boolean {
    return subject.split(' ').every((crop) => this.crops.has(crop));
  }

  crop(id: string): Crop {
    const crop = this.crops.get(id);
    if (!crop) throw new Error('That crop no longer exists.');
    return crop;
  }

  /** A run that was made without the finder keeps to the crops that it had. */
  cropsFor({ mask }: MatchOptions): Map<string, Crop> {
    const { state } = this.journal;
    const found = mask !== false;
    const stamp = [this.images.count, this.details.size, this.findings.size, this.settings.findings].join();
    const known = this.knownCrops.get(found);
    if (known?.stamp === stamp && known.framing === state.framing) return known.crops;
    const crops = new Map<string, Crop>();
    for (const image of this.images.inKeyOrder()) {
      const { key, ...size } = this.images.describe(image);
      const photo = key.toString(16);
      const drawn = state.crops.get(photo);
      const proposed = found && !drawn ? this.findings.get(photo) : undefined;
      for (const { id, box } of drawn?.length ? drawn : [{ id: photo, box: proposed?.box ?? wholeBox(size) }]) {
        const pixels = boxSignature(photo, box);
        const detailed = this.details.has(pixels);
        const mask = found ? (proposed ?? this.findings.get(pixels))?.mask : undefined;
        const signature = `${pixels}${detailed ? ' full' : ''}${mask ? ` masked ${this.settings.findings ?? 0}` : ''}`;
        crops.set(id, {
          id,
          image,
          photo,
          box,
          mask,
          signature,
          detailed,
          proposed: !!proposed,
          aside: state.aside.has(photo),
        });
      }
    }
    this.knownCrops.set(found, { stamp, framing: state.framing, crops });
    return crops;
  }
}
