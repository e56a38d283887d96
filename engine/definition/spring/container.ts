import { distance } from 'fastest-levenshtein';
import type { ArtifactHome } from '../../artifacts/locator.ts';
import type { Place } from '../../errors.ts';
import { didYouMean } from '../../suggestion.ts';
import type { XmlElement } from '../definition.ts';
import { childrenOf } from '../grammar.ts';
import type { Reading } from '../reading.ts';
import { ELEMENTS, VALUES, checkGrammar, is, isAbstract, schemaOf, topLevel } from './grammar.ts';
import { STOCK, alternativeTo } from './stock.ts';

export const MAX_NESTING = 50;

const BATCH_ROOTS = ['job', 'step', 'flow', 'job-listener', 'step-listener', 'job-repository'];

/** Spring's own machinery, whose work Stepwell's repository, launcher and threads do. */
const MACHINERY =
  /^org\.springframework\..*(Repository|Explorer|Launcher|Operator|Registry|TransactionManager|TaskExecutor|Scope)(FactoryBean|BeanPostProcessor|SmartInitializingSingleton)?$/;

/** These only set up that machinery, or find Java classes. */
const WITHOUT_EFFECT = ['initialize-database', 'annotation-config', 'annotation-driven', 'component-scan'];

function namesOf({ attributes: { id = '', name = '' } }: XmlElement): string[] {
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
    private readonly root: XmlElement,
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
    if (this.implicit.has(name)) return reading.suggest(name, () => this.namesOf('bean')) || ' No <bean> has this id.';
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
      : `There is no <${kind}> "${name}".${reading.suggest(name, () => this.namesOf(kind)) || ' Define it, or <import> the file that does.'}`;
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

  /** Judges what belongs to no one job. */
  check(reading: Reading): void {
    const mentioned = new Set<string>();
    const mention = ({ name, attributes, children }: XmlElement): void => {
      for (const [key, value] of Object.entries(attributes)) {
        if (name === 'alias' || (key !== 'id' && key !== 'name')) mentioned.add(value.trim());
      }
      children.forEach(mention);
    };
    mention(this.root);
    // Spring's machinery takes these by name.
    mentioned.add('dataSource');
    this.checkDefaults(this.root, reading);
    const first = new Map<string, Place>();
    for (const element of topLevel(this.root)) {
      this.checkElement(element, reading);
      if (schemaOf(element) === 'stepwell:loader' || element.name === 'alias') continue;
      const names = namesOf(element);
      const earlier = first.get(names[0]);
      if (earlier?.file === element.place.file) {
        reading.error('duplicate-id', `The id "${names[0]}" is already used on line ${earlier.line}.`, element.place);
      }
      if (names.length > 0) first.set(names[0], element.place);
      const isIdle =
        schemaOf(element) !== 'batch' && !isAbstract(element) && !names.some((name) => mentioned.has(name));
      // An imported file may hold beans for other jobs too.
      const isOwn = element.place.file === this.root.place.file;
      if (
        isIdle &&
        isOwn &&
        (element.name === 'bean' || (names.length > 0 && schemaOf(element) !== 'beans')) &&
        !MACHINERY.test(element.attributes.class)
      ) {
        const message = `No job uses "${names[0] ?? element.attributes.class}", so it is never built. Refer to it, or remove it.`;
        reading.warn('unused-bean', message, element.place);
      }
    }
  }

  private namesOf(kind: string): string[] {
    return [...this.named].filter(([, element]) => element.name === kind).map(([name]) => name);
  }

  private checkDefaults(beans: XmlElement, reading: Reading): void {
    for (const [name, value] of Object.entries(beans.attributes)) {
      if (!/^default-(autowire|init-method|destroy-method|merge)$/.test(name) || /^(no|false|default)$/.test(value))
        continue;
      reading.error(
        'unsupported',
        `"${name}" is not supported. Say it on each bean, and give references with ref="...".`,
        beans.place,
      );
    }
    for (const nested of childrenOf(beans, 'beans')) this.checkDefaults(nested, reading);
  }

  private checkElement(element: XmlElement, reading: Reading): void {
    const { name, attributes, place } = element;
    const schema = schemaOf(element);
    if (schema === 'stepwell:loader') {
      if (name === 'problem') reading.error(attributes.code, element.text, place);
    } else if (is(element, 'beans', 'beans')) {
      reading.warn('no-effect', `No profile is active, so the beans of "${attributes.profile}" are left out.`, place);
    } else if (is(element, 'beans', 'bean', 'alias', 'description') || is(element, 'batch', ...BATCH_ROOTS)) {
      checkGrammar(element, 'beans', reading);
      if (
        name === 'job-repository' &&
        Object.keys(attributes).some((key) => /^(data-source|table-prefix)$/.test(key))
      ) {
        const message =
          "Runs are kept in the workspace's own repository, not in this one. `stepwell backup` writes its BATCH_ tables.";
        reading.warn('no-effect', message, place);
      }
    } else if (schema === 'util' && VALUES.includes(name)) {
      checkGrammar(element, 'beans', reading);
    } else if (schema === 'beans' || schema === 'batch') {
      const hint = didYouMean(
        name,
        ['bean', 'import', 'alias', ...BATCH_ROOTS].filter((known) => known !== name),
      );
      reading.error(
        'unknown-element',
        `<${name}> of "${schema}" does not belong in <beans>.${hint || ' Check its namespace.'}`,
        place,
      );
    } else if (WITHOUT_EFFECT.includes(name)) {
      reading.warn(
        'no-effect',
        `<${schema}:${name}> has no effect here. A bean that no XML defines is looked for in artifacts/.`,
        place,
      );
    } else if (!attributes.id) {
      reading.error(
        'unsupported',
        `<${schema}:${name}> is not supported. Remove it, and write what it does as an artifact.`,
        place,
      );
    }
  }
}
