import { availableParallelism } from 'node:os';
import type { BuiltInMapper, BuiltInPlan, BuiltInProcessor } from '../artifacts/built-in.ts';
import type { ItemProcessor, PartitionMapper, PartitionPlan } from '../artifacts/interfaces.ts';
import { locate } from '../artifacts/locator.ts';
import type { Partitioner } from '../artifacts/spring/interfaces.ts';
import type { Properties, StepWork } from '../definition/model.ts';
import { StepwellError } from '../errors.ts';
import { gridPlan } from './grid.ts';
import type { Lane } from './lane.ts';

const MOST_PARTITIONS = 100_000;
const MOST_THREADS = 64;
/** With no `threads`, enough for partitions that wait on each other or on a server, and no thread for each of 1,000. */
const USUAL_THREADS = Math.max(8, availableParallelism());

export interface Plan {
  partitions: number;
  threads: number;
  properties: Properties[];
  override: boolean;
  builtIn?: BuiltInPlan;
}

function checked(plan: PartitionPlan, lane: Lane): Plan {
  const { partitions, threads, partitionProperties, partitionsOverride = false } = plan ?? {};
  if (!Number.isInteger(partitions) || partitions < 0 || partitions > MOST_PARTITIONS) {
    const message = `A plan needs a whole number of partitions up to 100,000, and this one has ${partitions}.`;
    throw new StepwellError('bad-plan', message, { place: lane.step.partitioning?.mapper?.place ?? lane.step.place });
  }
  const properties = Array.from(partitionProperties ?? [], (given) =>
    Object.fromEntries(Object.entries(given ?? {}).map(([name, value]) => [name, String(value ?? '')])),
  );
  const serial = lane.step.partitioning?.grid?.concurrent === false;
  const wanted = serial ? 1 : Number(threads) >= 1 ? Math.floor(Number(threads)) : USUAL_THREADS;
  return { partitions, threads: Math.min(wanted, MOST_THREADS), properties, override: partitionsOverride };
}

/** A built-in mapper opens the step's reader, which needs the processor's column names to find the header. */
async function introduceReader({ workshop, branch }: Lane, { body }: StepWork): Promise<void> {
  if (body.kind !== 'chunk') return;
  workshop.stepReader = body.reader;
  if (!body.processor || locate(body.processor.ref, branch.assignment.definition.home).kind !== 'built-in') return;
  const processor = await workshop.create<ItemProcessor, BuiltInProcessor>(body.processor, 'processor');
  if (processor.builtIn) workshop.expectedColumns = processor.instance.neededColumns;
}

/** The step's plan. A user's mapper runs on every attempt (rule P8); a built-in's plan is made once and `stored`. */
export async function planPartitions(lane: Lane, work: StepWork, stored: BuiltInPlan | undefined): Promise<Plan> {
  const { plan, mapper, grid } = lane.step.partitioning!;
  if (plan || !mapper) return checked(plan ?? { partitions: 1 }, lane);
  if (stored) return { ...checked(stored, lane), builtIn: stored };
  if (locate(mapper.ref, lane.branch.assignment.definition.home).kind === 'built-in') await introduceReader(lane, work);
  const role = grid ? 'partitioner' : 'mapper';
  const {
    name,
    instance,
    builtIn: isBuiltIn,
  } = await lane.workshop.createLate<Partial<PartitionMapper & Partitioner>>(mapper, role);
  const isGrid = grid !== undefined && instance.partition !== undefined;
  if (!isGrid && !instance.mapPartitions) {
    throw new StepwellError('bad-artifact', `The ${name} has no partition(gridSize) method.`, { place: mapper.place });
  }
  if (!isGrid && !isBuiltIn) return checked(await instance.mapPartitions!(), lane);
  const builtIn = await (isGrid
    ? gridPlan(instance as Partitioner, grid.size)
    : (instance as BuiltInMapper).mapPartitions());
  return { ...checked(builtIn, lane), builtIn };
}
