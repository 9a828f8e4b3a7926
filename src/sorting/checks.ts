/** A label, as a cluster that has it. Its title at the time stands in once that cluster has ended. */
export interface LabelMark {
  cluster: string;
  title: string;
}

/** What an image had when the audit asked about it, and what the person said. With no `truth`, no label fits. */
export interface RecordedAnswer {
  given?: LabelMark;
  wasValidated: boolean;
  truth?: LabelMark;
}

/** What people said when they were asked about single images. Nothing that is decided later removes any of it. */
export class Checks {
  /** By image, the audit's answers. */
  readonly answers = new Map<number, RecordedAnswer>();
  /** By image, the label that a person chose for it when asked about it alone. */
  readonly confirmed = new Map<number, LabelMark>();
  /** For each cluster that was merged away, the one that it joined. */
  readonly mergedInto = new Map<string, string>();

  answer(image: number, { given, wasValidated, truth }: RecordedAnswer): void {
    // A label can have several clusters. A right answer must stay right when only one of them is renamed.
    const isRight = given?.title === truth?.title;
    this.answers.set(image, { given, wasValidated, truth: isRight ? given : truth });
  }

  merge(cluster: string, into: string): void {
    this.mergedInto.set(cluster, into);
    // The one that was joined is its own heir, so no chain of merges is a circle.
    this.mergedInto.delete(into);
  }

  /** The cluster that carries a marked label on, through any merges. It may have ended since. */
  heirOf({ cluster }: LabelMark): string {
    let heir = cluster;
    while (this.mergedInto.has(heir)) heir = this.mergedInto.get(heir)!;
    return heir;
  }
}
