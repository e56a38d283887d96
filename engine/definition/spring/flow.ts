import type { XmlElement } from '../definition.ts';
import { childrenOf, ELEMENTS, TRANSITIONS } from '../grammar.ts';
import type { Element, Flow, LateScope, Routing, Step, StepWork, Transition } from '../model.ts';
import { Reading } from '../reading.ts';
import { type Route, idOf } from '../routes.ts';
import { refElement } from './bean-definition.ts';
import { StepSettings } from './step-settings.ts';
import { StepReader, isConcurrent } from './step.ts';
import { bySpecificity, checkReachable } from './transitions.ts';
import { Wiring } from './wiring.ts';

/** Reads the elements of one job, and keeps the routes between them for checking once all are known. */
export class FlowReader {
  readonly routes: Route[] = [];
  /** The jobs that its steps run. */
  readonly jobs: XmlElement[] = [];
  private readonly usedFlows = new Set<XmlElement>();
  private openTargets = 0;

  constructor(
    private readonly wiring: Wiring,
    private readonly reading = wiring.reading,
    private readonly container = wiring.container,
  ) {}

  elements(parent: XmlElement): Element[] {
    const openBefore = this.openTargets;
    const elements = childrenOf(parent, ...ELEMENTS).map((child) => this.element(child));
    if (elements.every(({ kind }) => kind === 'decision')) {
      this.reading.error('missing-element', `<${parent.name}> has nothing to run. Add a <step>.`, parent.place);
    }
    if (this.openTargets === openBefore) checkReachable(elements, this.reading);
    return elements;
  }

  private element(element: XmlElement): Element {
    const routing = this.routing(element);
    const { attributes, place } = element;
    switch (element.name) {
      case 'step':
        return this.step(element, routing);
      case 'flow':
        return { kind: 'flow', ...routing, elements: this.sharedFlow(element) };
      case 'split':
        return {
          kind: 'split',
          ...routing,
          flows: this.branches(element, routing.id),
          concurrent: isConcurrent(element, this.wiring),
        };
      default:
        return {
          kind: 'decision',
          ...routing,
          decider: this.wiring.bean(refElement(attributes.decider ?? '', place), 'decider').artifact,
        };
    }
  }

  /** The elements of the top-level flow that `parent` names. */
  private sharedFlow({ attributes: { parent }, place }: XmlElement): Element[] {
    const flow = parent === undefined ? undefined : this.container.definition('flow', parent, place, this.reading);
    if (!flow) return [];
    if (this.usedFlows.has(flow)) {
      const message = `The flow "${parent}" is already part of this job, and each step needs an id of its own. Copy it under other ids.`;
      this.reading.error('duplicate-id', message, place);
      return [];
    }
    this.usedFlows.add(flow);
    return this.elements(flow);
  }

  private branches(split: XmlElement, id: string): Flow[] {
    const flows = childrenOf(split, 'flow');
    if (flows.length === 0) this.reading.error('missing-element', '<split> needs a <flow>.', split.place);
    return flows.map((flow, index) => {
      const { attributes, children, place } = flow;
      if (attributes.parent && children.length > 0)
        this.reading.error('conflict', '<flow> takes a "parent" or steps, not both.', place);
      const elements = attributes.parent ? this.sharedFlow(flow) : this.elements(flow);
      return { kind: 'flow', id: `${id}.${index}`, transitions: [], place, elements };
    });
  }

  /** The step that each partition runs, and its name. */
  private worker(manager: StepSettings, id: string): [StepSettings, string] {
    const { container, reading } = this;
    const { place } = manager.body;
    // Not substituted: what a job can run must be known from its text.
    const name = manager.holder('partition step')?.attributes.step.trim();
    const element = name ? container.definition('step', name, place, reading) : manager.child('partition step');
    if (!name && !element) reading.error('missing-attribute', '<partition> needs a "step", or a nested <step>.', place);
    return [element ? new StepSettings(element, container, reading) : manager, name || id];
  }

  private step(element: XmlElement, routing: Routing): Step | Flow {
    const { container, reading } = this;
    const settings = new StepSettings(element, container, reading);
    const own = new StepReader(settings, this.wiring);
    if (settings.kind === 'flow') {
      for (const { place } of settings.list('listeners')) {
        reading.error(
          'unsupported',
          'A step that holds a <flow> cannot have listeners. Put them on the steps of the flow.',
          place,
        );
      }
      return { kind: 'flow', ...routing, elements: this.sharedFlow(settings.body) };
    }
    const isPartitioned = settings.kind === 'partition';
    const [worker, workerName] = isPartitioned ? this.worker(settings, routing.id) : [settings, routing.id];
    if (worker.kind === 'job') {
      const job = container.definition('job', worker.body.attributes.ref ?? '', worker.body.place, reading);
      if (job) this.jobs.push(job);
    }

    /** A partitioned step has its own listeners, and its partitions have the worker's. */
    function work(wiring: Wiring, isPartition: boolean): StepWork {
      const read = new StepReader(worker, wiring).work();
      return isPartitioned && !isPartition
        ? { ...read, listeners: new StepReader(settings, wiring).listeners() }
        : read;
    }
    if (!isPartitioned || worker !== settings) work(this.wiring, false);
    const again = ['step', 'tasklet'].map((holder) => reading.boolean(own.field(`${holder} allow-start-if-complete`)));
    return {
      kind: 'step',
      ...routing,
      startLimit: reading.integer(own.field('tasklet start-limit')) ?? 0,
      allowStartIfComplete: again[0] ?? again[1] ?? false,
      partitioning: isPartitioned ? own.partitioning(workerName) : undefined,
      bind(late: LateScope) {
        const binding = new Reading(reading.scope);
        const isPartition = late.partitionPlan !== undefined;
        const bound = work(new Wiring(container, binding, isPartitioned && !isPartition ? {} : late), isPartition);
        binding.assertValid();
        return bound;
      },
    };
  }

  private routing(element: XmlElement): Routing {
    const { reading, wiring } = this;
    const id = idOf(element, reading);
    const target = (holder: XmlElement, attribute: string): string | undefined => {
      const { text, open } = wiring.field(holder, attribute).value;
      if (open) this.openTargets++;
      else if (text.trim()) this.routes.push({ from: id, to: text.trim(), kind: 'element', place: holder.place });
      return text.trim() || undefined;
    };
    const patterns = new Set<string>();
    const transitions = childrenOf(element, ...TRANSITIONS).map((child): Transition => {
      const on = wiring.field(child, 'on').value.text;
      if (patterns.has(on))
        reading.error('conflict', `Another transition of "${id}" has the pattern "${on}".`, child.place);
      patterns.add(on);
      if (child.name === 'next') {
        if (child.attributes.to !== undefined) reading.required(wiring.field(child, 'to'));
        return { kind: 'next', on, to: target(child, 'to') ?? '' };
      }
      const exitStatus = wiring.field(child, 'exit-code').value.text || undefined;
      return { kind: child.name as 'end' | 'fail' | 'stop', on, exitStatus, restart: target(child, 'restart') };
    });
    const next = target(element, 'next');
    if (next && transitions.length > 0) {
      reading.error(
        'conflict',
        `"${id}" has both a "next" attribute and transitions. Write <next on="*" to="${next}"/> instead.`,
        element.place,
      );
    }
    return { id, next, transitions: transitions.sort(bySpecificity), place: element.place };
  }
}
