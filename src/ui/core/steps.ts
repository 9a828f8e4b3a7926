/** A step's id, its name, and how much is waiting there, unless that is still being worked out. */
export type Step = [id: string, name: string, waiting?: number | 'unknown'];
