import pLimit from 'p-limit';
import type { Extractor } from '../../../matching/extractors.ts';
import type { QueryIndex } from '../../../matching/identify/query-index.ts';
import type { Calibration } from '../../../matching/identify/strength.ts';
import type { Preset } from '../../../matching/presets.ts';
import type { ExtractorModel, Model } from '../../core/machine.ts';

export interface OpenIndex {
  index: QueryIndex;
  preset: Preset;
  /** RootSIFT, or the project's learned descriptor with its network loaded. */
  extractor: Extractor;
  model?: ExtractorModel;
  /** The number of each crop in the index, by its signature. A crop that has changed since stays in it, unused. */
  numbers: Map<string, number>;
  /** With how many crops of known animals there were when it was measured. */
  calibration?: Calibration & { crops: number };
}

/** What stays in memory between one question and the next, for as long as the person is identifying. */
export class Desk {
  open?: OpenIndex;
  /** The finder's network, for photos from outside the project. */
  teacher?: Model;
  /** The crops whose candidates have been listed since the project was opened. */
  readonly answered = new Set<string>();
  private readonly queue = pLimit(1);
  private visit = 0;

  /** Work that is still waiting when the desk is cleared fails, since it would fill the desk again. */
  inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const { visit } = this;
    return this.queue(() => {
      if (visit !== this.visit) throw new Error('Identifying was stopped.');
      return work();
    });
  }

  dropIndex(): void {
    this.open?.index.release();
    this.open?.model?.stop();
    this.open = undefined;
  }

  dropTeacher(): void {
    this.teacher?.stop();
    this.teacher = undefined;
  }

  clear(): Promise<void> {
    this.visit++;
    return this.queue(() => {
      this.dropIndex();
      this.dropTeacher();
    });
  }
}
