/** A label's place in the tree as one part of a URL. Its names may hold any character, slashes included. */
export const routeOf = (path: string[]): string => encodeURIComponent(JSON.stringify(path));

/** Empty for a route that names no label. */
export function pathIn(route: string): string[] {
  try {
    const path: unknown = JSON.parse(route);
    return Array.isArray(path) ? path.map(String) : [];
  } catch {
    return [];
  }
}
