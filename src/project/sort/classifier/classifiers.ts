import { readClassifier, writeClassifier } from '../../../formats/classifier.ts';
import type { Classifier } from '../../../sorting/classifier/classifier.ts';
import type { Table } from '../../../storage/table.ts';

/** `earlier` is the work that the project started from. `own` is the latest that it trained, on that and its labels. */
export type Role = 'earlier' | 'own';

/** A project's classifiers, which are stored as their files and read when they are first needed. */
export class Classifiers {
  private readonly read = new Map<Role, Classifier | undefined>();

  constructor(private readonly files: Table<Role, Blob>) {}

  async get(role: Role): Promise<Classifier | undefined> {
    if (!this.read.has(role)) {
      const file = await this.files.get(role);
      const classifier = file && (await readClassifier(file));
      // One that was stored meanwhile is newer.
      if (!this.read.has(role)) this.read.set(role, classifier);
    }
    return this.read.get(role);
  }

  async put(role: Role, classifier: Classifier): Promise<void> {
    await this.files.put(role, await writeClassifier(classifier));
    this.read.set(role, classifier);
  }

  async forget(...roles: Role[]): Promise<void> {
    await this.files.delete(roles);
    for (const role of roles) this.read.set(role, undefined);
  }
}
