import { coreCommands } from './core/commands.ts';
import { importCommands } from './import/commands.ts';
import type { Project } from './library/opening.ts';
import { matchCommands } from './match/commands.ts';
import { sortCommands } from './sort/commands.ts';

/** Everything that a screen can ask of an open project. Each command is a function of the project's parts. */
const COMMANDS = {
  sort: { ...coreCommands, ...importCommands, ...sortCommands },
  match: { ...coreCommands, ...importCommands, ...matchCommands },
};

export type Kind = keyof typeof COMMANDS;

type Bound<Table> = {
  [Name in keyof Table]: Table[Name] extends (project: never, ...rest: infer Rest) => infer Result
    ? (...rest: Rest) => Promise<Awaited<Result>>
    : never;
};

/** The commands as seen from another thread: bound to the open project, and asynchronous. */
export type Commands<Of extends Kind = Kind> = {
  sort: Bound<typeof COMMANDS.sort>;
  match: Bound<typeof COMMANDS.match>;
}[Of];

function callIn(table: object, project: Project, name: string, rest: unknown[]): unknown {
  if (!Object.hasOwn(table, name)) throw new Error(`A ${project.kind} project cannot do “${name}”.`);
  const command = table[name as keyof object] as (project: Project, ...rest: unknown[]) => unknown;
  return command(project, ...rest);
}

export function runCommand(project: Project, name: string, rest: unknown[]): unknown {
  return callIn(COMMANDS[project.kind], project, name, rest);
}

/** Benchmarks also ask for intermediate results. No screen does, so that code loads only for them. */
export async function runBenchmarkCommand(project: Project, name: string, rest: unknown[]): Promise<unknown> {
  const { benchmarkCommands } = await (project.kind === 'sort'
    ? import('./sort/evaluation/benchmark-commands.ts')
    : import('./match/evaluation/benchmark-commands.ts'));
  return callIn({ ...COMMANDS[project.kind], ...benchmarkCommands }, project, name, rest);
}
