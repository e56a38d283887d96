import fs from 'node:fs';
import { join, parse, relative } from 'node:path';
import type { BuiltInWriter, Publication } from '../artifacts/built-in.ts';
import { findBuiltIn } from '../artifacts/catalog.ts';
import { filesDeclaredBy } from '../artifacts/declared-files.ts';
import { checkReplaceable } from '../artifacts/files/target.ts';
import { allSteps, type ArtifactRef, type Chunk, type Step, withParts } from '../definition/model.ts';
import { DataError, StepwellError } from '../errors.ts';
import { rowOf } from '../rows/items.ts';
import type { Row } from '../rows/row.ts';
import { renamePatiently } from '../storage/disk.ts';
import type { Branch } from './branch.ts';
import { classifier } from './chunk/exception-classes.ts';
import { originOf, rejectOf } from './chunk/rejects.ts';
import { Resources } from './chunk/resources.ts';
import { type ChunkArtifacts, stagesOf, Unrecoverable } from './chunk/stages.ts';
import { createBuiltIns, createChunkArtifacts } from './chunk/work.ts';
import type { StepTrial } from './executions.ts';
import { annotate } from './failures.ts';
import { Lane, surroundingsOf } from './lane.ts';
import { planPartitions } from './partition-plan.ts';
import { Streams } from './streams.ts';

/** A filter that keeps nothing must not turn a dry run into a real one. */
const MOST_ROWS_READ = 100_000;

/**
 * Tries each chunk step on its first rows. Built-in writers write to the instance folder, which is a temporary one,
 * and later steps read from there. Batchlets, listeners and users' writers do not run.
 */
export class DryRun {
  private readonly branch: Branch;
  private readonly rows: number;
  /** For each output so far, the file that stands in for it; null if it could not be made. */
  private readonly standIns = new Map<string, string | null>();
  /** The real output that each temporary one stands for. */
  private readonly shadows = new Map<string, string>();
  private followsBatchlet = false;

  constructor(branch: Branch, rows: number) {
    this.branch = branch;
    this.rows = rows;
  }

  async run(): Promise<StepTrial[]> {
    const trials: StepTrial[] = [];
    for (const step of allSteps(this.branch.job)) {
      const trial = { step: step.id, notes: [], columns: [], rows: [], read: 0, rejects: [], outputs: [] };
      const lane = this.laneFor(step, null);
      await lane.attempt(() => this.tryStep(lane, trial));
      trials.push({ ...trial, failure: lane.failures[0] });
    }
    return trials;
  }

  private laneFor(step: Step, partition: Lane['partition']): Lane {
    const options = { step, stepExecutionId: 0, previous: null, partition, rejected: new Int32Array(1) };
    return new Lane(this.branch, { ...options, save: async () => {} });
  }

  private async tryStep(lane: Lane, trial: StepTrial): Promise<void> {
    const { step } = lane;
    let { body } = lane.workFor();
    if (body.kind !== 'chunk') {
      this.declareOutputs(step, body.kind === 'batchlet' ? [body.batchlet] : [], trial);
      this.followsBatchlet = true;
      return void trial.notes.push('A dry run does not run this kind of step.');
    }
    const inputs = this.filesOf(step, [body.reader, ...(body.processor ? [body.processor] : [])], 'input');
    const awaited = inputs.find((path) => this.standIns.get(path) === null);
    const isDerived = inputs.some((path) => this.standIns.has(path));
    try {
      if (awaited) return void trial.notes.push(`Not tried: an earlier step writes ${awaited}.`);
      if (isDerived) trial.notes.push('Tried on the rows that an earlier step gave in this dry run.');
      if (step.partitioning && !isDerived) {
        const plan = await planPartitions(lane, lane.workFor(), undefined);
        if (plan.partitions === 0) return void trial.notes.push('The plan has no partitions.');
        if (plan.partitions > 1) trial.notes.push(`Tried on the first of ${plan.partitions} partitions.`);
        lane = this.laneFor(step, { index: 0, share: plan.builtIn?.shares[0] });
        body = lane.workFor(plan.properties[0] ?? {}).body as Chunk;
      }
      await this.tryChunk(lane, body, trial);
    } catch (error) {
      if (!(this.followsBatchlet && error instanceof StepwellError && error.code === 'missing-file')) throw error;
      trial.notes.push(`Not tried: ${error.place.file} is not there, unless an earlier step makes it.`);
    } finally {
      if (trial.outputs.length === 0) this.declareOutputs(step, [body.writer], trial);
    }
  }

  private async tryChunk(lane: Lane, chunk: Chunk, trial: StepTrial): Promise<void> {
    const reader = this.redirected(lane.step, chunk.reader, 'input', (path) => this.standIns.get(path) ?? path);
    this.declareOutputs(lane.step, [chunk.writer], trial);
    for (const { path } of trial.outputs) checkReplaceable(path);
    const writer = this.redirected(lane.step, chunk.writer, 'output', (path) => this.shadowOf(path));
    const artifacts = await createChunkArtifacts(lane, { ...chunk, reader, writer });
    const { processor } = artifacts;
    if (processor?.builtIn === false && processor.instance.sideEffects) {
      return void trial.notes.push(`Not tried: the ${processor.name} has side effects.`);
    }
    if (withParts([reader, chunk.processor ?? reader]).some(({ ref }) => findBuiltIn(ref)?.role === 'writer')) {
      return void trial.notes.push('Not tried: its reader or processor writes to a file.');
    }
    if (!artifacts.writer.builtIn) {
      trial.notes.push(`These rows would go to the ${artifacts.writer.name}, which was not called.`);
      artifacts.writer.instance = { writeItems() {} };
    }
    const work = { properties: {}, listeners: [], body: { ...chunk, reader, writer } };
    const { readers, writers } = await createBuiltIns(lane, work, artifacts);
    // Only the step's own writer has been redirected, so those that its beans hold are never opened.
    const builtIns = { readers, writers: writers.slice(0, artifacts.writer.builtIn ? 1 : 0) };
    const resources = new Resources(lane, chunk, artifacts, await Streams.of(lane, work), builtIns);
    try {
      await resources.open();
      await this.sample(lane, chunk, artifacts, trial);
      resources.mark();
      const { builtInWriter } = await resources.seal();
      await resources.close();
      if (!builtInWriter) return;
      const assembler = await lane.workshop.create<never, BuiltInWriter>(writer, 'writer');
      this.keep(await assembler.instance.assemble([builtInWriter]));
    } finally {
      await resources.close();
    }
  }

  private async sample(lane: Lane, chunk: Chunk, artifacts: ChunkArtifacts, trial: StepTrial): Promise<void> {
    const { reader, processor, writer } = stagesOf(artifacts, lane);
    const skippable = classifier(chunk.skippable);
    while (trial.rows.length < this.rows && trial.read < MOST_ROWS_READ) {
      let item: unknown;
      try {
        if ((item = await reader.readItem()) == null) return;
        const result = await processor.processItem(item);
        if (result !== null) {
          await writer.writeItems([result]);
          addRow(trial, rowOf(result));
        }
      } catch (thrown) {
        const error = thrown instanceof Unrecoverable ? thrown.error : thrown;
        const isSetUp = error instanceof StepwellError && !(error instanceof DataError);
        if (isSetUp || !skippable(error) || trial.rejects.length >= chunk.skipLimit) {
          annotate(error, { origin: isSetUp ? null : originOf(item) });
          throw error;
        }
        trial.rejects.push(rejectOf(lane.step.id, error, item));
      }
      trial.read++;
    }
  }

  private filesOf(step: Step, artifacts: ArtifactRef[], direction: 'input' | 'output'): string[] {
    const { home, workingFolder } = surroundingsOf(this.branch);
    const files = filesDeclaredBy(step.id, artifacts, home, workingFolder);
    return files.filter((file) => file.direction === direction).map(({ path }) => path);
  }

  private declareOutputs(step: Step, artifacts: ArtifactRef[], trial: StepTrial): void {
    for (const path of this.filesOf(step, artifacts, 'output')) {
      trial.outputs.push({ path, exists: fs.existsSync(path) });
      this.standIns.set(path, null);
    }
  }

  private redirected(
    step: Step,
    artifact: ArtifactRef,
    direction: 'input' | 'output',
    to: (path: string) => string,
  ): ArtifactRef {
    const [path] = this.filesOf(step, [artifact], direction);
    if (path === undefined || !Object.hasOwn(artifact.properties, 'path')) return artifact;
    return { ...artifact, properties: { ...artifact.properties, path: to(path) } };
  }

  /** Where an output goes in a dry run. Each has a new folder, so that no step sees another's half of a workbook. */
  private shadowOf(path: string): string {
    const folder = fs.mkdtempSync(join(this.branch.assignment.instanceFolder, 'output-'));
    const shadow = join(folder, relative(parse(path).root, path));
    this.shadows.set(shadow, path);
    return shadow;
  }

  private keep(publications: Publication[]): void {
    for (const { path, target } of publications) {
      renamePatiently(path, target);
      const output = this.shadows.get(target);
      if (output) this.standIns.set(output, target);
    }
  }
}

function addRow(trial: StepTrial, row: Row): void {
  const { names } = row.columns;
  trial.columns.push(...names.filter((name) => !trial.columns.includes(name)));
  trial.rows.push(trial.columns.map((name) => (names.includes(name) ? row.text(names.indexOf(name)) : '')));
}
