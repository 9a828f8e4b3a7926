import type { ImportStore } from '../../storage/import-store.ts';
import { settled } from './accounting.ts';

const describe = (source: string) => (source ? `“${source}”` : 'a drop of loose files');

/**
 * Counts the files that the project has from another source. They are taken for a renamed copy and stay in their first
 * sample, which the person has to know in case the two are different samples.
 */
export class FoundElsewhere {
  private readonly bySource = new Map<string, Map<string, number>>();

  add(source: string, holder: string): void {
    const counts = this.bySource.get(source) ?? new Map<string, number>();
    this.bySource.set(source, counts.set(holder, (counts.get(holder) ?? 0) + 1));
  }

  /** A report with no path is about the whole source. */
  async report(imports: ImportStore): Promise<void> {
    for (const [source, counts] of this.bySource) {
      const problems = Array.from(counts, ([holder, files]) => {
        const count = files.toLocaleString('en');
        return `${count} of the files in ${describe(source)} came before in ${describe(holder)}, and ${files === 1 ? 'is' : 'are'} counted only there.`;
      });
      const file = { source, path: '' };
      await imports.settleAttachment(file, { ...settled(file, { problems }), reason: '' });
    }
  }
}
