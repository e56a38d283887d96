import fs from 'node:fs';
import { join } from 'node:path';
import { discardWork } from '../instance/recovery.ts';
import type { Library } from '../library/library.ts';
import { givenToRuns, type InstanceSummary, namesInUse } from '../repository/queries.ts';
import type { Store } from '../repository/store.ts';
import { copiesNamedIn, type Copy, dropsIn, isMereCopy, textOf, textsOfPackage, versionsIn } from './copies.ts';
import type { Retention } from './requests.ts';
import type { Workspace } from './workspace.ts';

/** A drop that no run has used may be waiting in a form. */
const UNUSED_DROP_STAYS_MS = 24 * 60 * 60 * 1000;

/** Of all instances, newest first, those that the retention no longer wants. */
export function expired(instances: InstanceSummary[], { before = Infinity, keep = 0 }: Retention): InstanceSummary[] {
  const newer = new Map<string, number>();
  return instances.filter(({ jobKey, endTime }) => {
    const rank = newer.get(jobKey) ?? 0;
    newer.set(jobKey, rank + 1);
    return rank >= keep && (endTime ?? Date.now()) < before;
  });
}

/** The package versions and drops that nothing will need once these instances are gone. */
export function unneededCopies(store: Store, workspace: Workspace, library: Library, doomed: number[]): Copy[] {
  const copies = [...versionsIn(library), ...dropsIn(workspace)];
  const namedByRuns = (except: number[]): Set<string> => {
    const { values, definitions } = givenToRuns(store, except);
    return copiesNamedIn([...values, ...definitions.map((digest) => textOf(workspace.definitionFile(digest)))]);
  };
  const inLibrary = copiesNamedIn(library.packages().flatMap(textsOfPackage));
  const spare = copies.filter(({ name }) => !inLibrary.has(name));
  if (spare.length === 0) return [];
  const [needed, used] = [namedByRuns(doomed), namedByRuns([])];
  const isWaiting = ({ name, folder, time }: Copy): boolean =>
    folder.startsWith(workspace.dropped) && !used.has(name) && Date.now() - time < UNUSED_DROP_STAYS_MS;
  return spare.filter((copy) => !needed.has(copy.name) && !isWaiting(copy) && isMereCopy(copy));
}

/** Removes the files that no execution refers to, so it also finishes a pruning that was cut off. */
export async function removeUnused(store: Store, workspace: Workspace): Promise<void> {
  const inUse = namesInUse(store);
  const unused = (folder: string, used: Set<string>, pattern: RegExp): string[] =>
    (fs.existsSync(folder) ? fs.readdirSync(folder) : [])
      .filter((name) => pattern.test(name) && !used.has(name.split('.')[0]))
      .map((name) => join(folder, name));
  // A launch may take a definition into use again, so these go before anything is awaited. Ids never return.
  for (const file of unused(workspace.definitions, inUse.definitions, /^[\da-f]{32}\.json$/)) fs.rmSync(file);
  const logs = unused(workspace.logs, inUse.executions, /^\d+\.log$/);
  for (const folder of unused(workspace.instances, inUse.instances, /^\d+$/)) {
    try {
      discardWork(folder);
    } catch {
      // A damaged instance cannot name its staging files, and is all the more worth removing.
    }
    await fs.promises.rm(folder, { recursive: true, force: true });
  }
  for (const file of logs) await fs.promises.rm(file, { force: true });
}
