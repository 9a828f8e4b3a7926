import { group } from 'd3-array';
import { findsAnimals, type MatchOptions } from '../../../matching/methods.ts';
import { PRESETS, type Preset } from '../../../matching/presets.ts';
import { proposedCrops, type ProposedCrop } from '../../../matching/proposed-crops.ts';
import { areComparable, isSearchable, viewOf } from '../../../matching/views.ts';
import { wholeBox } from '../../../math/box.ts';
import type { ImageStore } from '../../../storage/image-store.ts';
import type { MatchSettings } from '../../../storage/schema.ts';
import type { ProjectSettings } from '../../core/settings.ts';
import type { MatchJournal } from '../journal.ts';
import { boxSignature, photoName, type Crop } from './crop.ts';
import type { FinderState } from './finder-state.ts';
import type { Pixels } from './pixels.ts';

interface Inputs {
  images: ImageStore;
  settings: ProjectSettings<MatchSettings>;
  journal: MatchJournal;
  pixels: Pixels;
  finder: FinderState;
}

/** The crops that follow from the photos, the drawn boxes and the finder. Their order does not depend on file names. */
export class Crops {
  /** For each preset, one entry with the finder's boxes and masks, and one without. */
  private readonly cache = new Map<string, { stamp: string; framing: object; crops: Map<string, Crop> }>();

  /** The crops as they will be once the teacher's waiting findings are in use, and from there the present ones. */
  readonly twin: Crops;
  private readonly isAhead: boolean;

  constructor(
    private readonly inputs: Inputs,
    present?: Crops,
  ) {
    this.isAhead = !!present;
    this.twin = present ?? new Crops(inputs, this);
  }

  /** Of the crops now and to come. What was computed for any other can go. */
  signaturesInUse(): Set<string> {
    const crops = this.inputs.finder.waiting.size > 0 ? [...this.list(), ...this.twin.list()] : this.list();
    return new Set(crops.map(({ signature }) => signature));
  }

  /**
   * The same map is returned until a crop changes. A run that was made without the finder keeps to the crops that it
   * had, so the crops depend on the options.
   */
  byId(options: MatchOptions = this.inputs.settings.current.options): ReadonlyMap<string, Crop> {
    const { images, settings, journal, pixels, finder } = this.inputs;
    const useFinder = findsAnimals(options);
    const { framing } = journal.state;
    const waiting = this.isAhead ? finder.waiting.size : 0;
    const stamp = [images.count, pixels.detailCount, finder.version, waiting, settings.current.findings].join();
    const key = `${options.preset} ${useFinder}`;
    const cached = this.cache.get(key);
    if (cached?.stamp === stamp && cached.framing === framing) return cached.crops;

    const crops = new Map<string, Crop>();
    for (const image of images.inKeyOrder()) {
      for (const crop of this.cropsOf(image, useFinder, options.preset)) crops.set(crop.id, crop);
    }
    this.cache.set(key, { stamp, framing, crops });
    return crops;
  }

  list(options?: MatchOptions): Crop[] {
    return [...this.byId(options).values()];
  }

  /** Those that are not set aside. */
  active(options?: MatchOptions): Crop[] {
    return this.list(options).filter(({ aside }) => !aside);
  }

  /** The active crops that a search with these options covers. */
  searchable(options: MatchOptions = this.inputs.settings.current.options): Crop[] {
    return this.active(options).filter(({ view }) => isSearchable(view, options.preset));
  }

  byImage(): Map<number, Crop[]> {
    return group(this.list(), ({ image }) => image);
  }

  has(id: string): boolean {
    return this.byId().has(id);
  }

  /** Whether both crops exist, and may show the same part of an animal. */
  canCompare(a: string, b: string): boolean {
    return this.has(a) && this.has(b) && areComparable(this.get(a).view, this.get(b).view);
  }

  /** Throws if the crop is gone. */
  get(id: string): Crop {
    const crop = this.byId().get(id);
    if (!crop) throw new Error('That crop no longer exists.');
    return crop;
  }

  private cropsOf(image: number, useFinder: boolean, preset: Preset): Crop[] {
    const { images, settings, journal, pixels, finder } = this.inputs;
    const waitingFor = (key: string) => (this.isAhead ? finder.waiting.get(key) : undefined);
    const findingOf = (key: string) => (useFinder ? (waitingFor(key) ?? finder.findings.get(key)) : undefined);
    const photo = photoName(images, image);
    const aside = journal.state.aside.has(photo);
    const drawn = journal.state.crops.get(photo);
    const found = drawn ? [] : proposedCrops(journal.state, photo, findingOf(photo));
    // With the finder off, a photo is whole again, unless that would make one crop of two animals that are on record.
    const proposed = found.length > (useFinder ? 0 : 1);
    const given: ProposedCrop[] = proposed ? found : (drawn ?? []);
    const boxes = given.length > 0 ? given : [{ id: photo, box: wholeBox(images.describe(image)) }];

    return boxes.map(({ id, box, mask: ownMask }) => {
      const boxKey = boxSignature(photo, box);
      const detailed = pixels.hasDetail(boxKey);
      const mask = ownMask ?? findingOf(boxKey)?.mask;
      let signature = boxKey;
      if (detailed) signature += ' full';
      if (mask) signature += ` masked ${settings.current.findings ?? 0}`;
      const finding = findingOf(ownMask ? photo : boxKey);
      if (finding?.by === 'rechecked') signature += ' rechecked';
      const view = viewOf(journal.state.grades.get(id)?.view, preset);
      const skipsPoses = finding?.by === 'student' || finding?.isMatched;
      const own = [finding, ...(finding?.animals ?? [])].find((animal) => animal?.mask === mask);
      const facing = PRESETS[preset].isFluke ? undefined : own?.facing;
      return { id, image, photo, box, mask, signature, detailed, proposed, aside, view, skipsPoses, facing };
    });
  }
}
