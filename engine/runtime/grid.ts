import type { BuiltInPlan } from '../artifacts/built-in.ts';
import type { Partitioner } from '../artifacts/spring/interfaces.ts';
import { encodeValue } from '../instance/stored-value.ts';

function entriesOf<Value>(table: Map<string, Value> | Record<string, Value>): [string, Value][] {
  return table instanceof Map ? [...table] : Object.entries(table ?? {});
}

/** The plan of a Spring partitioner. Like a built-in's, it is made once and stored. */
export async function gridPlan(partitioner: Partitioner, gridSize: number): Promise<BuiltInPlan> {
  const partitions = entriesOf(await partitioner.partition(gridSize));
  return {
    partitions: partitions.length,
    names: partitions.map(([name]) => name),
    contexts: partitions.map(([name, entries]) =>
      encodeValue(entriesOf(entries), `The context of partition "${name}"`)!,
    ),
    shares: [],
    sizes: [],
    inputs: [],
  };
}
