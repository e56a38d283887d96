import { expect, test } from 'vitest';
import { jobRunner } from '../conformance/harness.ts';
import * as jsl from '../conformance/jsl.ts';
import { seeded, SOAK, tell } from './support/seeded.ts';

const { define } = jobRunner();

const ATTEMPTS = 4;
const JOBS = SOAK ? 100 : 4;

/** What a step does on each attempt: gives an exit status, throws, or kills its process. */
function randomStep(random, id, deeds = ['A', 'A', 'A', 'B', 'B', 'throw', 'kill']) {
  const again = random.below(4) === 0;
  return { id, again, deeds: Array.from({ length: ATTEMPTS }, () => random.pick(deeds)), routes: [] };
}

/** Steps and splits, each with routes to later ones only. */
function randomGraph(random) {
  const ids = Array.from({ length: 2 + random.below(5) }, (_, index) => `n${index}`);
  return ids.map((id, index) => {
    const later = ids.slice(index + 1);
    if (random.below(7) === 0) {
      const steps = ['x', 'y'].map((flow) => randomStep(random, id + flow, ['A', 'A', 'throw']));
      return { id, next: later[0], steps, routes: [] };
    }
    const kinds = ['end', 'fail', ...(later.length > 0 ? ['next', 'next', 'stop', 'stop'] : [])];
    const routes = ['B', 'FAILED']
      .filter(() => random.below(2) === 0)
      .map((on) => ({ on, kind: random.pick(kinds), to: later.length > 0 ? random.pick(later) : undefined }));
    return { ...randomStep(random, id), next: later[0], routes };
  });
}

function xmlOf({ id, next, steps, again, deeds, routes }) {
  if (steps) return jsl.split([id, { next }], ...steps.map((step) => jsl.flow(`${step.id}-flow`, xmlOf(step))));
  const body = `const deed = ${JSON.stringify(deeds)}[job.parameters.attempt];
    if (deed === 'kill') process.kill(process.pid, 'SIGKILL');
    if (deed === 'throw') throw new Bad();
    return deed;`;
  const route = ({ on, kind, to }) =>
    kind === 'next' ? jsl.next(on, to) : kind === 'stop' ? jsl.stop(on, undefined, to) : jsl.tag(kind, { on });
  return jsl.step([id, { next, 'allow-start-if-complete': again }], jsl.batchlet(body), ...routes.map(route));
}

/** One attempt by the specification's rules. `past` holds the steps' last exit statuses, and where to restart. */
function modelled(graph, attempt, past) {
  const ran = [];
  const ended = (status) => ({ status, ran: ran.sort() });
  function exitOf({ id, again, deeds }) {
    if (!again && ['A', 'B'].includes(past.exits[id])) return past.exits[id];
    ran.push(id);
    return (past.exits[id] = deeds[attempt] === 'throw' ? 'FAILED' : deeds[attempt]);
  }
  let at = past.restartAt ?? graph[0].id;
  past.restartAt = undefined;
  while (at) {
    const node = graph.find(({ id }) => id === at);
    const exits = (node.steps ?? [node]).map(exitOf);
    const route = node.routes.find(({ on }) => on === exits[0]);
    if (route?.kind === 'end') break;
    if (route?.kind === 'stop') {
      past.restartAt = route.to;
      return ended('STOPPED');
    }
    if (route ? route.kind === 'fail' : exits.includes('FAILED') || exits.includes('kill')) return ended('FAILED');
    at = route ? route.to : node.next;
  }
  return ended('COMPLETED');
}

test('random step graphs that fail, stop, die and restart run the steps that a simple model does', async () => {
  let executions = 0;
  for (let number = 0; number < JOBS; number++) {
    const graph = randomGraph(seeded(`graph ${number}`));
    const past = { exits: {} };
    let last;
    for (let attempt = 0; attempt < ATTEMPTS && last?.execution.status !== 'COMPLETED'; attempt++) {
      const parameters = { attempt: String(attempt) };
      last = await (last ? last.restart(parameters) : define(...graph.map(xmlOf)).run(parameters));
      const actual = { status: last.execution.status, ran: last.trace.toSorted() };
      expect(actual, `attempt ${attempt} of ${JSON.stringify(graph)}`).toEqual(modelled(graph, attempt, past));
      executions++;
    }
  }
  tell(`generated jobs: ${JOBS} graphs, ${executions} executions`);
});
