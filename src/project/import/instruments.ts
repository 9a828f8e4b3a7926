import { folderPath, type Incoming } from './queue.ts';

/** What an instrument's files for one sample hold: an IFCB bin, or a FlowCam run. */
export interface InstrumentSample {
  /** Its objects, and then what is to be listed as skipped. */
  images: Incoming[];
  /** The metadata of its objects, if it has any. */
  table?: { path: string; blob: Blob };
}

/** The column that says why a sample lacks some of its objects. Such a sample gives no concentration. */
export const SAMPLE_FAULT = 'sample_fault';
/** The column with the ids of the images that were stitched into an object, separated by spaces. */
export const STITCHED_WITH = 'object_stitched_with';

export const IFCB_OBJECT = /^(D\d{8}T\d{6}_IFCB\d+|IFCB\d+_\d{4}_\d{3}_\d{6})_\d{5}$/i;

/** A file's name in lower case, since instruments run on systems that ignore case. */
export const nameOf = ({ path }: Incoming): string => path.slice(folderPath(path).length).toLowerCase();

export const withoutConcentration = (fault: string): string => `${fault}, so this sample gives no concentration`;
