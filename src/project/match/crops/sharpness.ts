import type { Table } from '../../../storage/table.ts';
import type { Crop } from './crop.ts';

/** How sharp each crop is, as far as that has been measured. */
export class Sharpness {
  private constructor(
    private readonly table: Table<string, number>,
    private readonly bySignature: Map<string, number>,
  ) {}

  static async open(table: Table<string, number>): Promise<Sharpness> {
    return new Sharpness(table, new Map(await table.entries()));
  }

  of({ signature }: Crop): number | undefined {
    return this.bySignature.get(signature);
  }

  async add({ signature }: Crop, sharpness: number): Promise<void> {
    await this.table.put(signature, sharpness);
    this.bySignature.set(signature, sharpness);
  }
}
