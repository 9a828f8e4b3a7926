/** Takes the member out of the set if it is there, and otherwise puts it in, as a tick box does. */
export function toggleMember<T>(set: Set<T>, member: T): void {
  if (set.has(member)) set.delete(member);
  else set.add(member);
}
