import type { Facts } from '../../matching/decisions.ts';
import type { Applied, Attachment } from '../../storage/schema.ts';
import type { CoreParts } from '../core/parts.ts';
import type { CommonSettings } from '../core/settings.ts';
import type { ImportQueue } from './queue.ts';

/** What one kind of project does with a drop. */
export interface ImportTarget {
  /** Whether a table in the drop gives its images their ids. */
  readonly takesIds: boolean;
  /** Applies a table, features or a tree. It throws why, if it cannot use them at all. A drop's files share a `step`. */
  attach(attachment: Attachment, step: string, mayPutOff: boolean): Promise<Applied>;
  /** Starts whatever work the images need, once no import is under way. */
  carryOn(): void | Promise<void>;
  /** How many images the decisions speak of that the project does not have. */
  countAwaited(): number;
  /** The keys that decisions and colleagues speak of, and that may have no image here. */
  awaitedKeys?(): Set<bigint>;
  /** Called after each bundle of images is stored. */
  imagesAdded?(): void;
  /** A project that has this stores only a preview of a large photo, and is told how to read the original. */
  linkOriginal?(key: bigint, read: () => Promise<Uint8Array<ArrayBuffer>>): void;
  /** A project that has this keeps what a photo's own file says of it. */
  readFacts?(bytes: Uint8Array<ArrayBuffer>): Promise<Facts>;
}

export interface ImportParts extends Pick<CoreParts, 'images' | 'imports' | 'jobs' | 'machine'> {
  readonly settings: CommonSettings;
  readonly importQueue: ImportQueue;
  readonly importTarget: ImportTarget;
}

export type Importing<Name extends keyof ImportParts> = Pick<ImportParts, Name>;
