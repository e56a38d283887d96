import type { CheckpointAlgorithm } from '../../artifacts/interfaces.ts';
import type { Chunk } from '../../definition/model.ts';
import type { Lane } from '../lane.ts';
import type { Streams } from '../streams.ts';
import { ChunkLoop } from './loop.ts';
import { Resources } from './resources.ts';
import type { ChunkArtifacts } from './stages.ts';

export async function createChunkArtifacts(
  { workshop }: Pick<Lane, 'workshop'>,
  chunk: Chunk,
): Promise<ChunkArtifacts> {
  const artifacts: ChunkArtifacts = {
    reader: await workshop.create(chunk.reader, 'reader'),
    processor: chunk.processor && (await workshop.create(chunk.processor, 'processor')),
    writer: await workshop.create(chunk.writer, 'writer'),
  };
  if (artifacts.processor?.builtIn) workshop.expectedColumns = artifacts.processor.instance.neededColumns;
  return artifacts;
}

export async function prepareChunkWork(
  lane: Lane,
  chunk: Chunk,
  streams: Streams,
): Promise<{ run(): Promise<void>; close(): Promise<void> }> {
  const artifacts = await createChunkArtifacts(lane, chunk);
  const resources = new Resources(lane, artifacts, streams);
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
