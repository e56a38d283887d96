import { resolve } from 'node:path';
import * as z from 'zod/mini';
import { loadDefinitions } from '../../../engine/definition/load.ts';
import { definitionAsRun } from '../../../engine/operator/job-lookup.ts';
import type { ExecutionView } from '../../../engine/operator/views.ts';
import { commandLine } from '../app/command-line.ts';
import { diagramOf } from '../app/diagram.ts';
import { absolutePath, listFolder, pathFacts } from '../app/folders.ts';
import { changePreferences, preferenceFields, readPreferences } from '../app/preferences.ts';
import { readPiece, receiveDrop } from '../app/transfers.ts';
import type { DiagramNode, Preferences } from '../app/views.ts';
import { vocabulary } from '../app/vocabulary.ts';
import { operation } from '../operation.ts';
import { count, id, ofExecution } from './fields.ts';

/** Only so many of the latest failures are looked through for ones that the user has not been told of. */
const RECENT_FAILURES = 100;

const text = z.string();
const values = z.record(text, text);

/** What the app needs and the command line does not. */
export const app = {
  preferences: operation(z.object({}), (_, { operator }): Preferences => readPreferences(operator.workspace.folder)),
  savePreferences: operation(z.object(preferenceFields), (changes, { operator }): void =>
    changePreferences(operator.workspace.folder, changes),
  ),
  /** Failed and interrupted runs that were neither acknowledged nor tried again. */
  missedRuns: operation(z.object({}), (_, { operator: { history, workspace } }): ExecutionView[] => {
    const { acknowledged = [] } = readPreferences(workspace.folder);
    return history
      .search({ status: 'FAILED', limit: RECENT_FAILURES })
      .executions.filter(({ executionId }) => !acknowledged.includes(executionId))
      .filter(({ executionId, instanceId }) => history.attempts(instanceId).at(-1)?.executionId === executionId);
  }),
  acknowledgeRuns: operation(z.object({ executionIds: z.array(id) }), ({ executionIds }, { operator }): void => {
    const { folder } = operator.workspace;
    const all = [...new Set([...executionIds, ...(readPreferences(folder).acknowledged ?? [])])];
    changePreferences(folder, { acknowledged: all.sort((a, b) => b - a).slice(0, 10 * RECENT_FAILURES) });
  }),

  listFolder: operation(
    z.object({ folder: z.optional(text), filter: z.optional(text), extensions: z.optional(z.array(text)) }),
    (query, { caller }) => listFolder(query, caller.workingFolder),
  ),
  inspectPath: operation(z.object({ path: text, from: z.optional(text) }), ({ path, from }, { caller }) =>
    pathFacts(absolutePath(from ?? caller.workingFolder, path)),
  ),
  receiveDrop: operation(
    z.object({ drop: z.uuid(), name: text, offset: count, data: text }),
    async (piece, { operator }) => ({ path: await receiveDrop(piece, operator.workspace.folder) }),
  ),
  readPiece: operation(z.object({ path: text, offset: count }), ({ path, offset }, { caller }) =>
    readPiece(resolve(caller.workingFolder, path), offset),
  ),

  /** Those of the paths that are job packages, and not data. */
  packagesAmong: operation(z.object({ paths: z.array(text) }), async ({ paths }): Promise<string[]> =>
    paths.filter((await import('../app/packages.ts')).isPackage),
  ),

  /** Empty for a job that cannot be read. */
  jobDiagram: operation(z.object({ file: text, jobName: text }), ({ file, jobName }): DiagramNode[] => {
    const definition = loadDefinitions(file).definitions.find(({ name }) => name === jobName);
    return definition ? diagramOf(definition) : [];
  }),
  runDiagram: operation(ofExecution, ({ executionId }, { operator }): DiagramNode[] =>
    diagramOf(definitionAsRun(operator.history.record(executionId), operator.workspace)),
  ),
  vocabulary: operation(z.object({}), vocabulary),
  /** It names each secret's environment variable, never its value. */
  commandLine: operation(
    z.object({ job: text, parameters: values, overrides: values, workingFolder: text }),
    (launch, { operator, caller }): string =>
      commandLine({
        ...launch,
        secrets: Object.keys(operator.launcher.intentToLaunch(launch, caller).values.secrets),
        workingFolder: resolve(caller.workingFolder, launch.workingFolder),
        workspace: operator.workspace.folder,
      }),
  ),
};
