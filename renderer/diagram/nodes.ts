import type { DiagramNode } from '../../main/api/types.ts';

/** Every element, nested ones included, in document order, with the flows and splits around it. */
export function flatten(
  nodes: DiagramNode[],
  within: DiagramNode[] = [],
): { node: DiagramNode; within: DiagramNode[] }[] {
  return nodes.flatMap((node) => [{ node, within }, ...flatten(node.children, [...within, node])]);
}
