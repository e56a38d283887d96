import type { JobDefinition, Problem, XmlElement } from '../definition.ts';
import { childOf, childrenOf } from '../grammar.ts';
import { type Job, type Properties, allElements, withParts } from '../model.ts';
import { Reading } from '../reading.ts';
import { checkIds, checkTargets, idOf } from '../routes.ts';
import { OPEN } from '../value.ts';
import { contentOf, refElement } from './bean-definition.ts';
import { Container, MAX_NESTING } from './container.ts';
import { checkFile } from './file-checks.ts';
import { FlowReader } from './flow.ts';
import { jobsIn } from './grammar.ts';
import { readListener } from './listeners.ts';
import { merged } from './step-settings.ts';
import { refuseFileBeans } from './step.ts';
import { Wiring } from './wiring.ts';

/** Shows the launcher the parameters that a validator names, which no expression need use. */
function seeValidatedParameters({ validator }: Job, reading: Reading): void {
  for (const { bean } of withParts(validator ? [validator] : [])) {
    for (const [name, keys] of Object.entries(bean?.stock === 'DefaultJobParametersValidator' ? bean.values : {})) {
      for (const key of keys.kind === 'list' ? keys.items : []) {
        const mention = { parameter: String(key.kind === 'value' && key.value), whole: true, optional: false };
        reading.see({ ...OPEN, mentions: [mention] }, { required: name === 'requiredKeys' });
      }
    }
  }
}

/** `within` are the jobs that run this one as a step; `done` those that have been read. */
function readJob(element: XmlElement, wiring: Wiring, within: XmlElement[], done: Set<XmlElement>): Job {
  const { container, reading } = wiring;
  const lineage = container.lineage(element, reading);
  const holder = (attribute: string): XmlElement | undefined =>
    lineage.findLast(({ attributes }) => attributes[attribute]);
  const listeners = lineage.reduce<XmlElement[]>((all, level) => merged(all, childrenOf(level, 'listeners')), []);
  const validator = lineage.map((level) => childOf(level, 'validator')).findLast(Boolean);
  const incrementer = holder('incrementer');
  const flow = new FlowReader(wiring);
  const job: Job = {
    name: idOf(element, reading),
    dialect: 'spring',
    restartable: reading.boolean(wiring.field(holder('restartable') ?? element, 'restartable')) ?? true,
    properties: {},
    listeners: listeners.map((listener) => readListener(listener, 'job-listener', wiring)),
    elements: flow.elements(element),
    validator: validator && wiring.bean(contentOf(validator, reading), 'job-validator').artifact,
    incrementer:
      incrementer &&
      wiring.bean(refElement(incrementer.attributes.incrementer, incrementer.place), 'incrementer').artifact,
    place: element.place,
  };
  const deciders = allElements(job.elements).flatMap((at) => (at.kind === 'decision' ? at.decider : []));
  refuseFileBeans([...job.listeners, ...deciders], reading);
  checkIds(job.elements, reading);
  checkTargets(job.elements, flow.routes, reading);
  seeValidatedParameters(job, reading);
  done.add(element);
  for (const inner of flow.jobs) {
    if (inner === element || within.includes(inner) || within.length >= MAX_NESTING) {
      reading.error(
        'cycle',
        `"${job.name}" runs itself as a step, or jobs are nested over ${MAX_NESTING} deep.`,
        element.place,
      );
    } else if (!done.has(inner) && !reading.scope) {
      // Its artifacts and parameters are this job's too. With real values it is judged when it is launched.
      readJob(inner, wiring, [...within, element], done);
    }
  }
  return job;
}

/** The names of all the placeholders that the files define or use. */
function placeholderNames({ sources }: JobDefinition, { placeholders }: Container): string[] {
  const used = Object.values(sources).flatMap((text) => [...text.matchAll(/\$\{([^${}:]+)/g)].map(([, name]) => name));
  return [...placeholders.keys(), ...used];
}

const files = new WeakMap<XmlElement, { container: Container; problems: Problem[] }>();

/** What the jobs of one file share is read once. */
function fileOf({ root, home }: JobDefinition): { container: Container; problems: Problem[] } {
  if (!files.has(root)) {
    const [container, reading] = [new Container(root, home), new Reading(null)];
    checkFile(root, reading);
    files.set(root, { container, problems: reading.problems });
  }
  return files.get(root)!;
}

export function readSpringJob(definition: JobDefinition, reading: Reading): Job {
  const { container, problems } = fileOf(definition);
  for (const problem of problems) reading.problems.push(problem);
  const element = jobsIn(definition.root).findLast(({ attributes }) => attributes.id?.trim() === definition.name)!;
  if (reading.scope) reading.checkOverrides(placeholderNames(definition, container), element.place);
  const properties: Properties = { ...Object.fromEntries(container.placeholders), ...reading.scope?.overrides };
  return { ...readJob(element, new Wiring(container, reading, {}), [], new Set()), properties };
}
