import type { BuiltInWriter, Publication, WriterCheckpoint } from '../artifacts/built-in.ts';
import { builtInsOf } from '../artifacts/declared-files.ts';
import type { ItemWriter } from '../artifacts/interfaces.ts';
import type { ArtifactRef, StepWork } from '../definition/model.ts';
import type { Commit } from '../instance/state.ts';
import { writerCheckpoints } from './chunk/groups.ts';
import type { Lane } from './lane.ts';

/** A step or a partition, as far as it has come. */
export interface CommittedWork {
  work: StepWork;
  commit: Commit;
}

/** The pieces of writers with equal settings. */
interface Output {
  ref: ArtifactRef;
  pieces: WriterCheckpoint[];
  writer?: BuiltInWriter;
}

/** Builds a step's complete outputs. Partitions whose writers had equal settings give one output, in order. */
export class OutputAssembly {
  private readonly outputs = new Map<string, Output>();
  private readonly complete: Publication[] = [];

  constructor(private readonly lane: Lane) {}

  add(finished: CommittedWork): this {
    for (const output of finished.commit.outputs) this.complete.push(output);
    for (const { key, ref, piece } of this.piecesOf(finished)) {
      if (!this.outputs.has(key)) this.outputs.set(key, { ref, pieces: [] });
      this.outputs.get(key)!.pieces.push(piece);
    }
    return this;
  }

  /** Joins what has been added, and what the next partition has committed so far. */
  async anticipate(next?: CommittedWork): Promise<void> {
    const growing = new Map(next && this.piecesOf(next).map(({ key, piece }) => [key, [piece]]));
    for (const [key, output] of this.outputs) {
      const pieces = [...output.pieces, ...(growing.get(key) ?? [])];
      // Making a bean may run a user's code, which would then run out of turn.
      if (pieces.length > 1 && !output.ref.bean) await (await this.writerOf(output))?.anticipate?.(pieces);
    }
  }

  async finish(): Promise<Publication[]> {
    const publications = [...this.complete];
    for (const output of this.outputs.values()) {
      const writer = await this.writerOf(output);
      if (writer) publications.push(...(await writer.assemble(output.pieces)));
    }
    return publications;
  }

  private piecesOf({ work, commit }: CommittedWork): { key: string; ref: ArtifactRef; piece: WriterCheckpoint }[] {
    if (!commit.builtInWriter) return [];
    const writers = builtInsOf(work, 'writer', this.lane.branch.assignment.definition.home);
    return writerCheckpoints(commit.builtInWriter, writers.length).map((piece, index) => {
      const ref = writers[index];
      return { key: JSON.stringify([ref.ref, ref.properties]), ref, piece };
    });
  }

  private async writerOf(output: Output): Promise<BuiltInWriter | undefined> {
    if (output.writer) return output.writer;
    const { ref } = output;
    // A bean is one instance for a whole step, and here each partition's values need their own.
    const own = ref.bean ? { ...ref, bean: { ...ref.bean, identity: {} } } : ref;
    const writer = await this.lane.workshop.create<ItemWriter, BuiltInWriter>(own, 'writer');
    return (output.writer = writer.builtIn ? writer.instance : undefined);
  }
}
