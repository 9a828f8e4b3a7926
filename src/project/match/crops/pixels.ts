import { boundsOf, wholeBox } from '../../../math/box.ts';
import type { ImageStore } from '../../../storage/image-store.ts';
import type { Table } from '../../../storage/table.ts';
import type { Source } from '../../core/machine.ts';
import { boxSignature, type Crop } from './crop.ts';

type ReadOriginal = () => Promise<Uint8Array<ArrayBuffer>>;

/**
 * Where a crop's pixels come from. A large photo is stored only as a preview. Its original can be read until the project
 * closes, and meanwhile the pixels under each crop are stored in full, as that crop's detail.
 */
export class Pixels {
  /** How to read the files dropped since the project was opened, by photo. */
  private readonly originals = new Map<string, ReadOriginal>();

  private constructor(
    private readonly images: ImageStore,
    private readonly details: Table<string, Blob>,
    /** The signatures of the boxes that have a detail. */
    private readonly detailed: Set<string>,
  ) {}

  static async open(images: ImageStore, details: Table<string, Blob>): Promise<Pixels> {
    return new Pixels(images, details, new Set(await details.keys()));
  }

  linkOriginal(photo: string, read: ReadOriginal): void {
    this.originals.set(photo, read);
  }

  hasOriginal(photo: string): boolean {
    return this.originals.has(photo);
  }

  /** The original, if the photo is stored as a preview and its file can still be read. */
  async originalOf({ image, photo }: Pick<Crop, 'image' | 'photo'>): Promise<Blob | undefined> {
    const read = this.originals.get(photo);
    if (!read || !this.images.describe(image).isPreview) return;
    try {
      return new Blob([await read()]);
    } catch {
      // The file was moved or changed after it was dropped, so the preview has to do.
      this.originals.delete(photo);
    }
  }

  get detailCount(): number {
    return this.detailed.size;
  }

  hasDetail(boxKey: string): boolean {
    return this.detailed.has(boxKey);
  }

  async addDetail({ photo, box }: Crop, detail: Blob): Promise<void> {
    const boxKey = boxSignature(photo, box);
    await this.details.put(boxKey, detail);
    this.detailed.add(boxKey);
  }

  /** The best stored pixels for a crop. */
  async sourceOf({ image, photo, box, detailed }: Crop): Promise<Source> {
    const size = this.images.describe(image);
    const detail = detailed ? await this.details.get(boxSignature(photo, box)) : undefined;
    if (detail) return { blob: detail, covers: boundsOf(box, size) };
    const { blob } = await this.images.picture(image);
    return { blob, covers: wholeBox(size) };
  }
}
