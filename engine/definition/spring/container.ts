import { distance } from 'fastest-levenshtein';
import type { ArtifactHome } from '../../artifacts/locator.ts';
import type { Place } from '../../errors.ts';
import { didYouMean } from '../../suggestion.ts';
import type { XmlElement } from '../definition.ts';
import { childrenOf, ELEMENTS } from '../grammar.ts';
import type { Reading } from '../reading.ts';
import { is, schemaOf, topLevel } from './grammar.ts';
import { STOCK, alternativeTo } from './stock.ts';

export const MAX_NESTING = 50;

export function namesOf({ attributes: { id = '', name = '' } }: XmlElement): string[] {
  return [id.trim(), ...name.split(/[\s,;]+/)].filter(Boolean);
}

function inlineSteps(parent: XmlElement): XmlElement[] {
  return childrenOf(parent, ...ELEMENTS).flatMap((child) => (child.name === 'step' ? child : inlineSteps(child)));
}

export function placeholdersIn(root: XmlElement): Map<string, string> {
  const sources = topLevel(root).filter((element) => is(element, 'stepwell:loader', 'placeholders'));
  // The first source that knows a name gives its value.
  return new Map(sources.toReversed().flatMap(({ attributes }) => Object.entries(attributes)));
}

/** All that a Spring file and its imports define, by name. */
export class Container {
  readonly placeholders: ReadonlyMap<string, string>;
  private readonly named = new Map<string, XmlElement>();
  private readonly implicit = new Map<string, XmlElement>();
  private readonly aliases = new Map<string, string>();

  constructor(
    root: XmlElement,
    readonly home: ArtifactHome,
  ) {
    this.placeholders = placeholdersIn(root);
    const elements = topLevel(root);
    for (const element of [
      ...elements.filter((at) => is(at, 'batch', 'job', 'flow')).flatMap(inlineSteps),
      ...elements,
    ]) {
      if (is(element, 'beans', 'alias')) this.aliases.set(element.attributes.alias, element.attributes.name);
      else if (schemaOf(element) !== 'stepwell:loader')
        for (const name of namesOf(element)) this.named.set(name, element);
    }
  }

  find(name: string): XmlElement | undefined {
    for (let turn = 0; this.aliases.has(name) && turn < MAX_NESTING; turn++) name = this.aliases.get(name)!;
    return this.named.get(name);
  }

  /** A name that no bean has may be that of an artifact (rule D14). */
  implied(name: string, place: XmlElement['place']): XmlElement {
    const bean = this.implicit.get(name) ?? {
      name: 'bean',
      namespace: '',
      attributes: { class: name },
      children: [],
      text: '',
      place,
    };
    this.implicit.set(name, bean);
    return bean;
  }

  /** What to try first, when there is no artifact for this class or name. */
  adviceOn(name: string, reading: Reading): string {
    if (this.implicit.has(name))
      return reading.suggest(name, () => this.namesOfAll('bean')) || ' No <bean> has this id.';
    if (!name.startsWith('org.springframework.')) return '';
    const alternative = alternativeTo(name);
    // Their names have so much in common that only a slip of a letter or two is worth pointing out.
    const simple = name.replace(/.*\./, '');
    const near = didYouMean(
      simple,
      Object.keys(STOCK).filter((stock) => distance(stock, simple) <= 2),
    );
    return ` This class of Spring's is not supported.${alternative ? ` ${alternative}.` : near}`;
  }

  /** The `<bean>`, `<step>`, `<flow>` or `<job>` of this name, or else a problem. */
  definition(kind: string, name: string, place: Place, reading: Reading): XmlElement | undefined {
    const found = this.find(name.trim());
    if (found?.name === kind) return found;
    const message = found
      ? `"${name}" is a <${found.name}>, and a <${kind}> is needed here. Write it as one.`
      : `There is no <${kind}> "${name}".${reading.suggest(name, () => this.namesOfAll(kind)) || ' Define it, or <import> the file that does.'}`;
    reading.error('unknown-reference', message, place);
    return undefined;
  }

  /** The element's parents, the furthest first, and then itself (rule G17). */
  lineage(element: XmlElement, reading: Reading): XmlElement[] {
    const line = [element];
    while (line[0].attributes.parent) {
      const parent = this.definition(element.name, line[0].attributes.parent, line[0].place, reading);
      if (!parent) break;
      if (line.includes(parent) || line.length > MAX_NESTING) {
        reading.error(
          'cycle',
          `The parents of this <${element.name}> go round in a circle, or are over ${MAX_NESTING}.`,
          element.place,
        );
        break;
      }
      line.unshift(parent);
    }
    return line;
  }

  private namesOfAll(kind: string): string[] {
    return [...this.named].filter(([, element]) => element.name === kind).map(([name]) => name);
  }
}
