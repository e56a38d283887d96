import { realPath } from '../artifacts/files/paths.ts';
import { readInstance } from './commit-log.ts';
import { commitsOf } from './state.ts';

/** What a step's account does not say, and a total over steps needs. */
export interface RowSource {
  step: string;
  /** The rows of the files that earlier steps wrote, and that this step is the first to read. */
  handedOver: number;
  /** Its `filtered` are the rows that a query dropped or grouped, which cannot be told apart. */
  query: boolean;
}

export function rowSourcesOf(instanceFolder: string): RowSource[] {
  const unread = new Map<string, number>();
  return [...readInstance(instanceFolder).steps].map(([step, saved]) => {
    const commits = commitsOf(saved);
    // Of the batchlets that stage an output, only `sql` counts rows.
    const query = commits.some(({ outputs, tally }) => outputs.length > 0 && tally.account.in > 0);
    // A chunk step's other inputs are lookups, whose rows are not in its account.
    const inputs = commits.flatMap((commit) => (query ? commit.inputs : (commit.builtInReader?.inputs ?? [])));
    let handedOver = 0;
    for (const { path } of unread.size > 0 ? inputs : []) {
      const file = realPath(path);
      handedOver += unread.get(file) ?? 0;
      unread.delete(file);
    }
    const { published, publications = [] } = saved.state;
    for (const { target, rows = 0 } of published ? publications : []) unread.set(realPath(target), rows);
    return { step, handedOver, query };
  });
}
