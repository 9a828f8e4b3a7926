// All that the project worker needs beyond the first screen, which loads it only when it is asked for.
export { runBenchmarkCommand, runCommand } from '../project/commands.ts';
export { testDevice } from '../project/library/device-test.ts';
export { survey } from '../project/import/survey.ts';
export { backUp } from '../project/library/backups.ts';
export { clearUnfinished, recover, restore } from '../project/library/restoring.ts';
export { openProject } from '../project/library/opening.ts';
export { workerMachine } from './machine.ts';
