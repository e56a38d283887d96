import { builtInsOf } from '../../artifacts/declared-files.ts';
import type { CheckpointAlgorithm } from '../../artifacts/interfaces.ts';
import type { SkipPolicy } from '../../artifacts/spring/interfaces.ts';
import type { Chunk, StepWork } from '../../definition/model.ts';
import type { Lane } from '../lane.ts';
import { Streams } from '../streams.ts';
import { ChunkLoop } from './loop.ts';
import { type BuiltIns, Resources } from './resources.ts';
import type { ChunkArtifacts } from './stages.ts';

export async function createChunkArtifacts(
  { workshop }: Pick<Lane, 'workshop'>,
  chunk: Chunk,
): Promise<ChunkArtifacts> {
  const artifacts: ChunkArtifacts = {
    reader: await workshop.create(chunk.reader, 'reader'),
    processor: chunk.processor && (await workshop.create(chunk.processor, 'processor')),
    writer: await workshop.create(chunk.writer, 'writer'),
    skipPolicy: chunk.skipPolicy && (await workshop.create<SkipPolicy>(chunk.skipPolicy, 'skip policy')).instance,
  };
  if (artifacts.processor?.builtIn) workshop.expectedColumns = artifacts.processor.instance.neededColumns;
  return artifacts;
}

/** Every built-in that a chunk step opens, commits and closes, whichever of its beans holds it. */
export async function createBuiltIns(lane: Lane, work: StepWork, own: ChunkArtifacts): Promise<BuiltIns> {
  async function all<BuiltIn>(role: 'reader' | 'writer'): Promise<BuiltIn[]> {
    const built = own[role].builtIn ? [own[role].instance as BuiltIn] : [];
    for (const ref of builtInsOf(work, role, lane.branch.assignment.definition.home).slice(built.length)) {
      built.push((await lane.workshop.create<BuiltIn>(ref, role)).instance);
    }
    return built;
  }
  return { readers: await all('reader'), writers: await all('writer') };
}

export async function prepareChunkWork(
  lane: Lane,
  work: StepWork,
  chunk: Chunk,
): Promise<{ run(): Promise<void>; close(): Promise<void> }> {
  const streams = await Streams.of(lane, work);
  const artifacts = await createChunkArtifacts(lane, chunk);
  const resources = new Resources(lane, chunk, artifacts, streams, await createBuiltIns(lane, work, artifacts));
  const algorithm =
    chunk.checkpointAlgorithm &&
    (await lane.workshop.create<CheckpointAlgorithm>(chunk.checkpointAlgorithm, 'checkpoint algorithm')).instance;
  const loop = new ChunkLoop(lane, chunk, artifacts, resources, algorithm);
  return {
    run: () => loop.run(),
    // After a failure, an error in closing is only logged (rule C11).
    close: () => (lane.status === 'FAILED' ? resources.close().catch(console.error) : resources.close()),
  };
}
