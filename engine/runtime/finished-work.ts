import type { BuiltInWriter, Publication } from '../artifacts/built-in.ts';
import { builtInsOf } from '../artifacts/declared-files.ts';
import type { ItemWriter } from '../artifacts/interfaces.ts';
import type { ArtifactRef, StepWork } from '../definition/model.ts';
import type { Commit } from '../instance/state.ts';
import { writerCheckpoints } from './chunk/groups.ts';
import type { Lane } from './lane.ts';

export interface FinishedWork {
  work: StepWork;
  commit: Commit;
}

/** Builds a step's complete outputs. Partitions whose writers had equal settings give one output, in order. */
export async function assembleOutputs(lane: Lane, finished: readonly FinishedWork[]): Promise<Publication[]> {
  const groups = new Map<string, { ref: ArtifactRef; pieces: NonNullable<Commit['builtInWriter']>[] }>();
  for (const { work, commit } of finished) {
    if (!commit.builtInWriter) continue;
    const writers = builtInsOf(work, 'writer', lane.branch.assignment.definition.home);
    for (const [index, piece] of writerCheckpoints(commit.builtInWriter, writers.length).entries()) {
      const ref = writers[index];
      const key = JSON.stringify([ref.ref, ref.properties]);
      if (!groups.has(key)) groups.set(key, { ref, pieces: [] });
      groups.get(key)!.pieces.push(piece);
    }
  }
  const publications = finished.flatMap(({ commit }) => commit.outputs);
  for (const { ref, pieces } of groups.values()) {
    // A bean is one instance for a whole step, and here each partition's values need their own.
    const own = ref.bean ? { ...ref, bean: { ...ref.bean, identity: {} } } : ref;
    const writer = await lane.workshop.create<ItemWriter, BuiltInWriter>(own, 'writer');
    if (writer.builtIn) publications.push(...(await writer.instance.assemble(pieces)));
  }
  return publications;
}
