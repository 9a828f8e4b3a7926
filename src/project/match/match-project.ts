import { MatchState, type MatchDecision } from '../../matching/decisions.ts';
import { Identities } from '../../matching/identities.ts';
import { wholeBox, type Box } from '../../math/box.ts';
import type { Applied, Attachment, MatchSettings } from '../../storage/schema.ts';
import { Journal } from '../journal.ts';
import { Project } from '../project.ts';
import { keepDetails } from './details.ts';
import { startMatching } from './matching.ts';
import { SearchLog } from './search-log.ts';
import { takeTable } from './tables.ts';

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
}

export const boxSignature = (photo: string, { x0, y0, x1, y1, rotate }: Box) =>
  `${photo} ${x0} ${y0} ${x1} ${y1} ${rotate}`;

export class MatchProject extends Project<MatchSettings> {
  readonly searches = new SearchLog(this.database);
  /** How to read the files dropped since the project was opened, by photo. */
  readonly originals = new Map<string, () => Promise<Uint8Array<ArrayBuffer>>>();
  /** The boxes whose full-resolution pixels are stored. */
  readonly details = new Set<string>();
  private known?: { stamp: string; crops: Map<string, Crop>; identities: Identities };

  readonly journal = new Journal<MatchState, MatchDecision>(
    this.decisions,
    {
      fold: (decisions) => new MatchState(decisions),
      store: (decision) => decision,
      revive: (stored) => stored as MatchDecision,
      tally: ({ verdicts }) => [...verdicts.values()].filter(({ verdict }) => verdict === 'same').length,
    },
    this.settings.device,
    this.changed,
  );

  async load(): Promise<void> {
    await this.journal.load();
    for (const signature of await this.database.read.getAllKeys('details')) this.details.add(signature);
  }

  carryOn(): void {
    keepDetails(this);
    if (this.settings.matching) startMatching(this);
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
    return this.derive().crops;
  }

  get identities(): Identities {
    return this.derive().identities;
  }

  crop(id: string): Crop {
    const crop = this.crops.get(id);
    if (!crop) throw new Error('That crop no longer exists.');
    return crop;
  }

  private derive() {
    const { state, time } = this.journal;
    const stamp = [time, this.images.count, this.details.size].join();
    if (this.known?.stamp === stamp) return this.known;

    const crops = new Map<string, Crop>();
    for (const image of this.images.inKeyOrder()) {
      const { key, ...size } = this.images.describe(image);
      const photo = key.toString(16);
      const drawn = state.crops.get(photo);
      for (const { id, box } of drawn?.length ? drawn : [{ id: photo, box: wholeBox(size) }]) {
        const pixels = boxSignature(photo, box);
        const detailed = this.details.has(pixels);
        const signature = detailed ? `${pixels} full` : pixels;
        crops.set(id, { id, image, photo, box, signature, detailed, aside: state.aside.has(photo) });
      }
    }
    return (this.known = { stamp, crops, identities: new Identities(crops.keys(), state.verdicts.values()) });
  }
}
