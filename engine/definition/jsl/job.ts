import type { XmlElement } from '../definition.ts';
import { childOf, childrenOf, ELEMENTS, TRANSITIONS } from '../grammar.ts';
import type { Element, Flow, Job, Routing, Step, Transition } from '../model.ts';
import { Reading, filled } from '../reading.ts';
import { type Route, checkIds, checkTargets, idOf } from '../routes.ts';
import type { Value } from '../value.ts';
import { checkGrammar } from './grammar.ts';
import { readArtifact, readListeners, readPartitioning, readWork } from './step.ts';
import { Substitution } from './substitution.ts';

/** Reads a job's elements, and keeps the routes between them for checking once all are known. */
class ElementReader {
  readonly routes: Route[] = [];

  constructor(
    private readonly at: Substitution,
    private readonly reading = at.reading,
  ) {}

  elements(parent: XmlElement): Element[] {
    const elements = childrenOf(parent, ...ELEMENTS).map((child) => this.element(child));
    if (elements.length === 0) {
      this.reading.error('missing-element', `<${parent.name}> has nothing to run. Add a <step>.`, parent.place);
    }
    return elements;
  }

  private element(element: XmlElement): Element {
    if (element.name === 'step') return this.step(element);
    if (element.name === 'flow') return this.flow(element);
    if (element.name === 'split') {
      return { kind: 'split', ...this.routing(element), flows: this.branches(element), concurrent: true };
    }
    const inside = this.at.inside(childOf(element, 'properties'));
    return { kind: 'decision', ...this.routing(element, inside), decider: readArtifact(element, 'decider', this.at) };
  }

  private flow(element: XmlElement, ignoredTargets?: ReadonlySet<string>): Flow {
    return { kind: 'flow', ...this.routing(element, this.at, ignoredTargets), elements: this.elements(element) };
  }

  private branches(split: XmlElement): Flow[] {
    const flows = childrenOf(split, 'flow');
    if (flows.length === 0) this.reading.error('missing-element', '<split> needs a <flow>.', split.place);
    const ids = new Set(flows.map(({ attributes }) => attributes.id?.trim()));
    return flows.map((flow) => this.flow(flow, ids));
  }

  private step(element: XmlElement): Step {
    const { at, reading } = this;
    const list = childOf(element, 'properties');
    const partitioned = childOf(element, 'partition') !== undefined;
    const inside = at.with(reading, partitioned ? null : {}).inside(list);
    readWork(element, inside);
    return {
      kind: 'step',
      ...this.routing(element, inside),
      startLimit: reading.integer(at.field(element, 'start-limit')) ?? 0,
      allowStartIfComplete: reading.boolean(at.field(element, 'allow-start-if-complete')) ?? false,
      partitioning: readPartitioning(element, inside),
      bind({ partitionPlan }) {
        const binding = new Reading(reading.scope);
        const work = readWork(element, at.with(binding, partitionPlan ?? (partitioned ? null : {})).inside(list));
        binding.assertValid();
        return work;
      },
    };
  }

  /** `inside` sees the element's own properties. `ignoredTargets` are the flows of its split (rule D9). */
  private routing(element: XmlElement, inside = this.at, ignoredTargets?: ReadonlySet<string>): Routing {
    const id = idOf(element, this.reading);
    const target = (value: Value, kind: Route['kind'], { place }: XmlElement): string | undefined => {
      const to = value.text.trim();
      if (to === '') return undefined;
      if (kind !== 'restart' && ignoredTargets?.has(to)) {
        const message = `The flows of a split run side by side, so the transition to "${to}" is ignored.`;
        this.reading.warn('ignored-transition', message, place);
        return undefined;
      }
      if (!value.open) this.routes.push({ from: id, to, kind, place });
      return to;
    };
    const transitions = childrenOf(element, ...TRANSITIONS).flatMap((child): Transition[] => {
      const on = inside.text(child, 'on');
      if (child.name === 'next') {
        const to = target(inside.required(child, 'to'), 'element', child);
        return to === undefined ? [] : [{ kind: 'next', on, to }];
      }
      const exitStatus = inside.text(child, 'exit-status') || undefined;
      const restart = target(inside.field(child, 'restart').value, 'restart', child);
      return [{ kind: child.name as 'end' | 'fail' | 'stop', on, exitStatus, restart }];
    });
    const next = target(this.at.field(element, 'next').value, 'attribute', element);
    return { id, next, transitions, place: element.place };
  }
}

/** Rule V3. Each element has one `next` attribute at most, so one walk from each finds every cycle. */
function checkCycles(routes: readonly Route[], reading: Reading): void {
  const next = new Map(routes.filter(({ kind }) => kind === 'attribute').map((route) => [route.from, route]));
  for (const start of next.keys()) {
    const path: Route[] = [];
    for (let route = next.get(start); route; route = next.get(route.to)) {
      next.delete(route.from);
      path.push(route);
    }
    const last = path[path.length - 1];
    const cycle = path.findIndex(({ from }) => from === last.to);
    if (cycle === -1) continue;
    const ids = [...path.slice(cycle).map(({ from }) => from), last.to].join(' → ');
    reading.error(
      'cycle',
      `The "next" attributes go round in a circle: ${ids}. An element may run only once.`,
      last.place,
    );
  }
}

/** Rule V4. */
function checkStart(first: Element | undefined, reading: Reading): void {
  if (first?.kind === 'flow') checkStart(first.elements[0], reading);
  if (first?.kind === 'split') for (const flow of first.flows) checkStart(flow, reading);
  if (first?.kind === 'decision') {
    reading.error('leading-decision', 'A job cannot start with a decision. Put a step before it.', first.place);
  }
}

export function readJslJob(root: XmlElement, reading: Reading): Job {
  checkGrammar(root, reading);
  const outside = new Substitution(reading);
  const at = outside.inside(childOf(root, 'properties'), reading.scope?.overrides);
  reading.checkOverrides([...at.properties.keys()], root.place);
  const reader = new ElementReader(at);
  const job: Job = {
    name: idOf(root, reading),
    dialect: 'jsl',
    restartable: reading.boolean(outside.field(root, 'restartable')) ?? true,
    properties: filled(at.properties),
    listeners: readListeners(root, 'job-listener', at),
    elements: reader.elements(root),
    place: root.place,
  };
  checkIds(job.elements, reading);
  checkStart(job.elements[0], reading);
  checkTargets(job.elements, reader.routes, reading);
  checkCycles(reader.routes, reading);
  return job;
}
