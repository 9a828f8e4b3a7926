import { range, sum } from 'd3-array';
import type { InvertedFile } from '../../math/inverted-file.ts';
import { mergeNeighbours } from '../../math/merge-neighbours.ts';
import { MOST_NEIGHBOURS, type Descriptors, type Neighbours } from '../../math/neighbours.ts';
import { collect, type Collection } from '../correspondences.ts';
import { edgeIndex } from '../edge-search.ts';
import { Examiner, type SearchResult } from '../examiner.ts';
import { MOST_KEYPOINTS } from '../extractors.ts';
import { FRAME, type Features } from '../features.ts';
import type { Gallery } from '../gallery.ts';
import { defaultScoring } from '../methods.ts';
import { searchInPoses, type PoseSearcher } from '../posed-search.ts';
import type { PositionWeights } from '../presets.ts';
import { fitReducer, reducedIndex, type Reducer } from '../reducer.ts';
import { featuresOf, FEWEST_FEATURES, type Tools } from '../searchers.ts';

type Matches = SearchResult['matches'];

/** The inverted file of the crops that were added together, whose features start at `first`. */
interface Segment {
  first: number;
  file: InvertedFile;
}

/** A short segment is searched exhaustively, so with more of them a new index is soon the quicker. */
const MOST_SEGMENTS = 48;

/** The query is the last crop of the collection, which keeps this much room for it. */
const QUERY_ROOM = new Float32Array(FRAME * MOST_KEYPOINTS);

function framesOf({ starts, frames }: Collection, crops: number): Float32Array[] {
  return range(crops).map((crop) => frames.subarray(FRAME * starts[crop], FRAME * starts[crop + 1]));
}

function interleaved({ rows, distances }: Neighbours): Int32Array {
  const pairs = new Int32Array(2 * rows.length);
  for (let at = 0; at < rows.length; at++) {
    pairs[2 * at] = rows[at];
    pairs[2 * at + 1] = rows[at] < 0 ? -1 : distances[at];
  }
  return pairs;
}

/** The default method's search, for one crop at a time that need not be among those searched. Calls must take turns. */
export class QueryIndex {
  private collection = collect([QUERY_ROOM], [0]);
  private readonly segments: Segment[] = [];
  private readonly edges: Features['edge'][] = [];
  private byEdge?: ReturnType<typeof edgeIndex>;
  private reducer?: { reduce: Reducer; crops: number };

  constructor(
    private readonly tools: Pick<Tools, 'compute' | 'simd' | 'random'>,
    private readonly positionWeights: PositionWeights,
  ) {}

  private get crops(): number {
    return this.edges.length;
  }

  /** Whether this many more crops can be added, or would be better served by a new index. */
  hasRoomFor(crops: number): boolean {
    return this.segments.length < MOST_SEGMENTS && this.crops + crops <= 2 * (this.reducer?.crops ?? 0);
  }

  /** The gallery's crops are numbered on from those that are here. `edges` has an entry for each. */
  async add(gallery: Gallery, edges: Features['edge'][]): Promise<void> {
    const rows = gallery.collection.size;
    if (!this.reducer && rows >= FEWEST_FEATURES) {
      const reduce = await fitReducer(this.tools, gallery, this.positionWeights);
      this.reducer = { reduce, crops: edges.length };
    }
    if (this.reducer && rows > 0) {
      const file = await reducedIndex(this.tools, gallery, this.reducer.reduce);
      this.segments.push({ first: this.collection.starts[this.crops], file });
    }
    const frames = [
      ...framesOf(this.collection, this.crops),
      ...framesOf(gallery.collection, edges.length),
      QUERY_ROOM,
    ];
    this.collection = collect(frames, range(frames.length));
    for (const edge of edges) this.edges.push(edge);
    this.byEdge?.release();
    this.byEdge = edgeIndex(this.tools.simd, this.edges);
  }

  /** The crops whose marks match the query's, best first. Those that do not `count` might as well not be here. */
  async matchMarks(query: Features, counts: (crop: number) => boolean): Promise<Matches> {
    const { collection, crops } = this;
    const { rows } = query.descriptors;
    // A search passes over the crops of the query's own photo, which is photo 0.
    for (let crop = 0; crop <= crops; crop++) collection.photos[crop] = crop < crops && counts(crop) ? 1 : 0;
    const counted = sum(collection.photos);
    if (!this.reducer || rows === 0 || counted === 0) return [];
    collection.starts[crops + 1] = collection.starts[crops] + rows;

    const scoring = defaultScoring(counted);
    // Neighbours are also found in the crops that do not count, so there must be more of them.
    const k = Math.min(MOST_NEIGHBOURS - 1, Math.ceil((scoring.m * crops) / counted) + 4);
    const { reduce } = this.reducer;
    const examiner = new Examiner(this.tools.simd, collection, scoring);
    const searcher: PoseSearcher = {
      reduce,
      nearest: (queries) => this.nearest(queries, k),
      examine: (...rest) => examiner.examine(...rest),
    };
    const [{ matches }] = await searchInPoses([query], [featuresOf(collection, crops)], searcher);
    return matches;
  }

  matchEdges({ edge }: Features, counts: (crop: number) => boolean): Matches {
    return this.byEdge?.matches(edge, counts) ?? [];
  }

  private async nearest(queries: Descriptors, k: number): Promise<Neighbours> {
    const parts = [];
    for (const { first, file } of this.segments)
      parts.push({ first, pairs: interleaved(await file.nearest(queries, k)) });
    return mergeNeighbours(parts, queries.rows, k);
  }

  release(): void {
    for (const { file } of this.segments.splice(0)) file.release();
    this.byEdge?.release();
    this.byEdge = undefined;
  }
}
