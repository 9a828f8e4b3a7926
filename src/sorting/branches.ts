export interface Branch {
  readonly id: string;
  name: string;
}

export type BranchChange =
  /** Makes the branch, or renames it. */
  | { kind: 'branch'; branch: string; name: string }
  /** Puts a cluster or a branch on a branch, or with none given at the top. */
  | { kind: 'place'; node: string; parent?: string }
  /** What was on the branch takes its place. */
  | { kind: 'unbranch'; branch: string };

/** The part of the hierarchy that a person has fixed. How the rest is arranged follows from the vectors. */
export class Branches {
  readonly all = new Map<string, Branch>();
  private readonly parents = new Map<string, string | undefined>();

  copy(): Branches {
    const copy = new Branches();
    for (const [id, branch] of this.all) copy.all.set(id, branch);
    for (const [node, parent] of this.parents) copy.parents.set(node, parent);
    return copy;
  }

  parentOf(node: string): string | undefined {
    return this.parents.get(node);
  }

  /** The branches that hold a node, from the top down. */
  above(node: string): Branch[] {
    const parent = this.all.get(this.parents.get(node) ?? '');
    return parent ? [...this.above(parent.id), parent] : [];
  }

  /** The names of a label, from the top down. A name that only repeats the one above it is said once. */
  namesOf({ id, name }: Branch): string[] {
    const names = [...this.above(id).map((branch) => branch.name), name].filter(Boolean);
    return names.filter((part, i) => part !== names[i - 1]);
  }

  labelOf(node: Branch): string {
    return this.namesOf(node).join('/');
  }

  /** No branch may come to lie inside itself. */
  private canPlace(node: string, parent: string | undefined): boolean {
    if (!parent) return true;
    const isInsideNode = parent === node || this.above(parent).some(({ id }) => id === node);
    return this.all.has(parent) && !isInsideNode;
  }

  apply(change: BranchChange): void {
    switch (change.kind) {
      case 'branch':
        this.all.set(change.branch, { id: change.branch, name: change.name });
        break;
      case 'place':
        if (this.canPlace(change.node, change.parent)) this.parents.set(change.node, change.parent);
        break;
      case 'unbranch':
        for (const [node, parent] of this.parents) {
          if (parent === change.branch) this.parents.set(node, this.parents.get(parent));
        }
        this.all.delete(change.branch);
    }
  }
}
