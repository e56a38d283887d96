import { Graph, layout } from '@dagrejs/dagre';
import type { DiagramNode } from '../../main/api/types.ts';

interface Size {
  width: number;
  height: number;
}

interface Point {
  x: number;
  y: number;
}

type Terminal = 'start' | 'end' | 'fail' | 'stop';

/** `x` and `y` are its top left corner within its drawing. */
interface Box extends Size, Point {
  key: string;
  terminal?: Terminal;
  node?: DiagramNode;
  /** What a flow or a split holds. */
  inside?: Drawing;
}

interface Arrow {
  path: string;
  label?: Point & { text: string };
}

export interface Drawing extends Size {
  boxes: Box[];
  arrows: Arrow[];
}

/** The room that a flow or split keeps around what it holds, and above it for its name. */
export const FRAME = { side: 12, top: 28 };
const MAX_LABEL = 24;

function boxOf(node: DiagramNode): Box {
  const box = { key: `node ${node.id}`, node, x: 0, y: 0 };
  if (node.kind === 'decision') return { ...box, width: 148, height: 48 };
  if (node.kind === 'step') return { ...box, width: node.artifacts.length > 1 ? 224 : 164, height: 52 };
  const inside =
    node.kind === 'flow' ? drawElements(node.children, { terminals: false }) : stack(node.children.map(boxOf));
  const width = Math.max(inside.width, 120) + 2 * FRAME.side;
  return { ...box, inside, width, height: inside.height + FRAME.top + FRAME.side };
}

/** A split's flows, one above the other. */
function stack(boxes: Box[]): Drawing {
  const width = Math.max(0, ...boxes.map((box) => box.width));
  let bottom = -8;
  const placed = boxes.map((box) => {
    const y = bottom + 8;
    bottom = y + box.height;
    return { ...box, y, width };
  });
  return { width, height: Math.max(0, bottom), boxes: placed, arrows: [] };
}

/** Straight at both ends and rounded between. */
function curveThrough([first, ...rest]: Point[]): string {
  const bends = rest.slice(0, -1).map((point, index) => {
    const next = rest[index + 1];
    return `Q${point.x} ${point.y} ${(point.x + next.x) / 2} ${(point.y + next.y) / 2}`;
  });
  return `M${first.x} ${first.y}${bends.join('')}L${rest.at(-1)!.x} ${rest.at(-1)!.y}`;
}

function drawElements(nodes: DiagramNode[], { terminals }: { terminals: boolean }): Drawing {
  if (nodes.length === 0) return { width: 0, height: 0, boxes: [], arrows: [] };
  const graph = new Graph({ multigraph: true }).setGraph({ rankdir: 'LR', nodesep: 20, ranksep: 28, edgesep: 12 });
  for (const box of nodes.map(boxOf)) graph.setNode(box.key, box);

  function terminal(kind: Terminal): string {
    if (!graph.hasNode(kind)) graph.setNode(kind, { key: kind, terminal: kind, width: 52, height: 24 });
    return kind;
  }
  function link(from: string, to: string, on: string | null): void {
    const text = on && on.length > MAX_LABEL ? `${on.slice(0, MAX_LABEL - 1)}…` : on;
    const label = text ? { text, width: text.length * 7.5 + 8, height: 18, labelpos: 'c' } : {};
    if (graph.hasNode(to)) graph.setEdge(from, to, label, String(graph.edgeCount()));
  }

  if (terminals) link(terminal('start'), `node ${nodes[0].id}`, null);
  for (const { id, routes } of nodes) {
    for (const { on, to } of routes) link(`node ${id}`, 'id' in to ? `node ${to.id}` : terminal(to.ending), on);
    if (terminals && routes.length === 0) link(`node ${id}`, terminal('end'), null);
  }
  layout(graph);

  const { width = 0, height = 0 } = graph.graph() as Partial<Size>;
  return {
    width,
    height,
    boxes: graph.nodes().map((key) => {
      const box = graph.node(key) as Box;
      return { ...box, x: box.x - box.width / 2, y: box.y - box.height / 2 };
    }),
    arrows: graph.edges().map((edge) => {
      const { points, text, x, y } = graph.edge(edge) as Point & { points: Point[]; text?: string };
      return { path: curveThrough(points), label: text ? { text, x, y } : undefined };
    }),
  };
}

/** Each flow is laid out by itself and then placed as one box, which is right because no route leaves a flow. */
export function drawJob(nodes: DiagramNode[]): Drawing {
  return drawElements(nodes, { terminals: true });
}
