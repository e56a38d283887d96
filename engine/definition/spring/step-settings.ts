import type { XmlElement } from '../definition.ts';
import { childOf, childrenOf, EXCEPTION_LISTS } from '../grammar.ts';
import type { Reading } from '../reading.ts';
import type { Container } from './container.ts';
import { CHUNK_BEANS } from './grammar.ts';

export type StepKind = 'chunk' | 'tasklet' | 'partition' | 'job' | 'flow';

const LISTS = ['listeners', 'retry-listeners', 'streams', ...EXCEPTION_LISTS];

/** Giving one of these takes away an inherited other. */
const RIVALS: Record<string, string> = {
  'chunk commit-interval': 'chunk chunk-completion-policy',
  'chunk chunk-completion-policy': 'chunk commit-interval',
};

/** A list replaces the one that it inherits, unless it says `merge` (rule G17). */
export function merged(inherited: XmlElement[], lists: XmlElement[]): XmlElement[] {
  if (lists.length === 0) return inherited;
  const own = lists.flatMap(({ children }) => children);
  return lists.some(({ attributes }) => attributes.merge === 'true') ? [...inherited, ...own] : own;
}

/** All that a step says and inherits, flat. A key such as `chunk reader` names an element and its attribute or child. */
export class StepSettings {
  kind: StepKind | undefined;
  /** The element that gives the step its kind. */
  body: XmlElement;
  private readonly attributes = new Map<string, XmlElement>();
  private readonly nested = new Map<string, XmlElement>();
  private readonly lists = new Map<string, XmlElement[]>();

  constructor(step: XmlElement, container: Container, reading: Reading) {
    this.body = step;
    for (const level of container.lineage(step, reading)) this.add(level, reading);
  }

  /** The element that has this attribute. */
  holder(key: string): XmlElement | undefined {
    return this.attributes.get(key);
  }

  child(key: string): XmlElement | undefined {
    return this.nested.get(key);
  }

  list(name: string): XmlElement[] {
    return this.lists.get(name) ?? [];
  }

  private add(step: XmlElement, reading: Reading): void {
    const bodies = childrenOf(step, 'tasklet', 'partition', 'job', 'flow');
    if (bodies.length > 1)
      reading.error(
        'conflict',
        `<step> takes a <${bodies[0].name}> or a <${bodies[1].name}>, not both.`,
        bodies[1].place,
      );
    const [body] = bodies;
    const parts = [step, body, childOf(body, 'chunk'), childOf(body, 'handler')].filter((part) => part !== undefined);
    for (const part of parts) this.addPart(part, reading);
    for (const name of LISTS)
      this.lists.set(
        name,
        merged(
          this.list(name),
          parts.flatMap((part) => childrenOf(part, name)),
        ),
      );

    const chunk = childOf(body, 'chunk');
    const namesTasklet =
      body?.name === 'tasklet' && (body.attributes.ref || childrenOf(body, 'bean', 'ref').length > 0);
    if (chunk && namesTasklet) reading.error('conflict', '<tasklet> takes a <chunk> or a bean, not both.', body.place);
    if (!body || (body.name === 'tasklet' && !chunk && !namesTasklet)) return;
    this.body = chunk ?? body;
    this.kind = this.body.name as StepKind;
  }

  private addPart(part: XmlElement, reading: Reading): void {
    const names = Object.keys(part.attributes);
    for (const name of names) this.attributes.delete(RIVALS[`${part.name} ${name}`]);
    for (const name of names) {
      this.attributes.set(`${part.name} ${name}`, part);
      this.nested.delete(`${part.name} ${name}`);
    }
    for (const child of childrenOf(part, ...CHUNK_BEANS, 'bean', 'ref', 'step', 'transaction-attributes')) {
      const name = child.name === 'bean' ? 'ref' : child.name;
      if (names.includes(name)) {
        reading.error('conflict', `<${part.name}> takes "${name}" or a nested <${child.name}>, not both.`, child.place);
      }
      this.nested.set(`${part.name} ${name}`, child);
      this.attributes.delete(`${part.name} ${name}`);
    }
  }
}
