import { ownWorkers, whereKnown } from '../../../engine/artifacts/declared-files.ts';
import type { JobDefinition } from '../../../engine/definition/definition.ts';
import type { Element } from '../../../engine/definition/model.ts';
import { readJob } from '../../../engine/definition/resolve.ts';
import type { DiagramNode, DiagramRoute } from './views.ts';

function routesOf({ transitions, next }: Element): DiagramRoute[] {
  const routes = transitions.map((transition): DiagramRoute => ({
    on: transition.on,
    to: transition.kind === 'next' ? { id: transition.to } : { ending: transition.kind },
  }));
  return next ? [...routes, { on: null, to: { id: next } }] : routes;
}

function nodeOf(element: Element): DiagramNode {
  const { id, kind } = element;
  // A step that is wrong is still drawn, and the job's problems say what is wrong with it.
  const artifacts =
    kind === 'step' ? whereKnown(() => ownWorkers(element.bind({}))) : kind === 'decision' ? [element.decider] : [];
  return {
    id,
    kind,
    artifacts: artifacts.flatMap((artifact) => artifact.ref || []),
    partitioned: kind === 'step' && element.partitioning !== undefined,
    routes: routesOf(element),
    children: (kind === 'flow' ? element.elements : kind === 'split' ? element.flows : []).map(nodeOf),
  };
}

/** Runs none of the job's code, and needs no parameters. */
export function diagramOf(definition: JobDefinition): DiagramNode[] {
  return readJob(definition, null).job.elements.map(nodeOf);
}
