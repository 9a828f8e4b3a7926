import type { Commands } from '../../project/commands.ts';

/** The cells of some columns, for the tiles that come into view. Those asked for together take one message. */
export class Captions {
  private batch?: { images: number[]; answer: Promise<string[][]> };

  constructor(
    private readonly commands: Commands<'sort'>,
    readonly columns: string[],
  ) {}

  async get(image: number): Promise<string[]> {
    if (!this.batch) {
      const images: number[] = [];
      const answer = Promise.resolve().then(() => {
        this.batch = undefined;
        return this.commands.captions(images, this.columns);
      });
      this.batch = { images, answer };
    }
    const slot = this.batch.images.push(image) - 1;
    return (await this.batch.answer)[slot];
  }
}

/** A tile has no room for the fifteen decimals that instruments write. Whole numbers may be ids, and stay as they are. */
export function shortened(cell: string): string {
  if (!/^-?\d+\.\d{5,}$/.test(cell)) return cell;
  const value = Number(cell);
  return String(Number(Math.abs(value) < 1 ? value.toPrecision(4) : value.toFixed(4)));
}
