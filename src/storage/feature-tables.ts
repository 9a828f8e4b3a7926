import type { Matrix } from '../math/matrix.ts';
import type { Head } from '../sorting/learning/head.ts';
import type { Database } from './database.ts';
import type { ChunkKey, FittedReduction, Keys } from './schema.ts';
import { startingWith } from './table.ts';

/**
 * Features in the chunks that they were added in, and the reductions and heads that are made from them. A reduction is
 * only right for the features that it was fitted on, so every change to stored features drops the reductions with it.
 */
export class FeatureTables {
  constructor(private readonly database: Database<'images'>) {}

  /** The images of each chunk of one kind of features. */
  chunksOf(featureKey: string): Promise<Keys[]> {
    return this.database.read.getAll('embedded', startingWith(featureKey));
  }

  allChunks(): Promise<ChunkKey[]> {
    return this.database.read.getAllKeys('embedded');
  }

  async imagesIn(chunk: ChunkKey): Promise<Keys> {
    return (await this.database.read.get('embedded', chunk))!;
  }

  async featuresIn(chunk: ChunkKey): Promise<Matrix> {
    return (await this.database.read.get('features', chunk))!;
  }

  addChunk(chunk: ChunkKey, images: Keys, features: Matrix): Promise<void> {
    return this.database.write(['embedded', 'features'], (writing) => [
      writing.objectStore('embedded').add(images, chunk),
      writing.objectStore('features').add(features, chunk),
    ]);
  }

  replaceChunk(chunk: ChunkKey, images: Keys, features: Matrix): Promise<void> {
    return this.database.write(['embedded', 'features', 'reductions', 'reduced'], (writing) => [
      writing.objectStore('embedded').put(images, chunk),
      writing.objectStore('features').put(features, chunk),
      writing.objectStore('reductions').clear(),
      writing.objectStore('reduced').clear(),
    ]);
  }

  deleteFeatures(featureKey: string): Promise<void> {
    return this.database.write(['embedded', 'features', 'reductions', 'reduced'], (writing) => [
      writing.objectStore('embedded').delete(startingWith(featureKey)),
      writing.objectStore('features').delete(startingWith(featureKey)),
      writing.objectStore('reductions').clear(),
      writing.objectStore('reduced').clear(),
    ]);
  }

  /** For when later chunks have given some images new features. */
  clearReductions(): Promise<void> {
    return this.database.write(['reductions', 'reduced'], (writing) => [
      writing.objectStore('reductions').clear(),
      writing.objectStore('reduced').clear(),
    ]);
  }

  reduction(name: string): Promise<FittedReduction | undefined> {
    return this.database.read.get('reductions', name);
  }

  /** The rows that the earlier reduction made go with it. */
  replaceReduction(name: string, fitted: FittedReduction): Promise<void> {
    return this.database.write(['reductions', 'reduced'], (writing) => [
      writing.objectStore('reduced').delete(startingWith(name)),
      writing.objectStore('reductions').put(fitted, name),
    ]);
  }

  /** Those that are stored of the chunks from `first` to `last`. */
  reducedChunks(name: string, first: number, last: number): Promise<Matrix[]> {
    return this.database.read.getAll('reduced', IDBKeyRange.bound([name, first], [name, last]));
  }

  putReducedChunks(name: string, first: number, chunks: Matrix[]): Promise<void> {
    return this.database.putAll(
      'reduced',
      chunks.map((rows, i) => [[name, first + i], rows]),
    );
  }

  head(id: string): Promise<Head | undefined> {
    return this.database.read.get('heads', id);
  }

  putHead(head: Head): Promise<void> {
    return this.database.putAll('heads', [[head.id, head]]);
  }

  deleteHead(id: string): Promise<void> {
    return this.database.write(['heads', 'reduced', 'reductions'], (writing) => [
      writing.objectStore('heads').delete(id),
      writing.objectStore('reduced').delete(startingWith(reductionNameOf(id))),
      writing.objectStore('reductions').delete(reductionNameOf(id)),
    ]);
  }
}

/** The name of the reduction that follows a head. */
export const reductionNameOf = (head: string): string => `head/${head}`;
