import { IdentityGraph } from '../../../matching/identity-graph.ts';
import type { Crop } from '../crops/crop.ts';
import type { Crops } from '../crops/crops.ts';
import type { MatchJournal } from '../journal.ts';

/** Keeps the identity graph in step with the decisions and the crops. */
export class CurrentIdentities {
  private cached?: { time: number; crops: ReadonlyMap<string, Crop>; graph: IdentityGraph };

  constructor(
    private readonly crops: Crops,
    private readonly journal: MatchJournal,
  ) {}

  get graph(): IdentityGraph {
    const { time, state } = this.journal;
    const crops = this.crops.byId();
    if (this.cached?.time !== time || this.cached.crops !== crops) {
      this.cached = { time, crops, graph: new IdentityGraph(crops.keys(), state) };
    }
    return this.cached.graph;
  }
}
