import { findBuiltIn } from '../../artifacts/catalog.ts';
import type { Place } from '../../errors.ts';
import type { XmlElement } from '../definition.ts';
import { childrenOf } from '../grammar.ts';
import { type ArtifactRef, type Bean, type LateScope, partsOf } from '../model.ts';
import { type ArtifactRole, type Field, type PropertyValue, Reading, filled } from '../reading.ts';
import { EMPTY, OPEN, type Value, literal } from '../value.ts';
import { type BeanDefinition, contentOf, definitionOf } from './bean-definition.ts';
import { type Container, MAX_NESTING } from './container.ts';
import { type BeanScope, Expressions, NUMBER_TYPE, constantOf } from './expressions.ts';
import {
  type Given,
  type GivenBean,
  type ValueReader,
  type Wanted,
  type WantedRole,
  digestOf,
  injectedOf,
  mapValues,
} from './given.ts';
import { COLLECTIONS, VALUES, schemaOf } from './grammar.ts';
import { withoutMultiResource } from './multi-resource.ts';
import { builtInFor } from './stock-built-ins.ts';
import { stockValues } from './stock-values.ts';
import { STOCK, stockNameOf } from './stock.ts';

const SCOPES: readonly BeanScope[] = ['singleton', 'prototype', 'job', 'step'];
const MAX_VALUES = 1_000_000;

const UNSUPPORTED_ATTRIBUTES: Record<string, string> = {
  'factory-method': 'Give the bean a class that does the work itself.',
  'factory-bean': 'Give the bean a class that does the work itself.',
  'destroy-method': 'Release what the bean holds in its close(), or in a listener.',
  'depends-on': 'A bean is built when it is first used: give it the other one with ref="...".',
  autowire: 'Give its references with ref="...".',
};

const wordsFor = (role: WantedRole): string => role.replaceAll('-', ' ');

/** Reads beans, and all that is injected into them, with the execution contexts as far as they are known. */
export class Wiring implements ValueReader {
  private readonly expressions: Expressions;
  private readonly read = new Map<XmlElement, Map<string, Given>>();
  private readonly path: XmlElement[] = [];
  private values = 0;

  constructor(
    readonly container: Container,
    readonly reading: Reading,
    late: LateScope,
  ) {
    this.expressions = new Expressions(container.placeholders, reading, late);
  }

  evaluate(template: string, scope: BeanScope, place: Place): Value {
    return this.expressions.evaluate(template, scope, place);
  }

  field({ name, attributes, place }: XmlElement, attribute: string, scope: BeanScope = 'singleton'): Field {
    const value = this.evaluate(attributes[attribute] ?? '', scope, place);
    return { label: `"${attribute}" of <${name}>`, value, place };
  }

  /** The bean that a `<ref>` or a nested `<bean>` gives. After an error, a stand-in lets the reading go on. */
  bean(element: XmlElement, role: WantedRole): GivenBean {
    const given = this.given(element, { scope: 'singleton', role, shared: true });
    if (given.kind === 'bean') return given;
    const { place } = element;
    if (given.kind !== 'value' || !given.value.open) {
      this.reading.error('wrong-role', `The ${wordsFor(role)} must be a <bean> with a class.`, place);
    }
    return { kind: 'bean', artifact: { ref: '', properties: {}, place }, values: {}, digest: '', place };
  }

  given(element: XmlElement, wanted: Wanted): Given {
    const { place } = element;
    const problem = this.path.includes(element)
      ? ['cycle', 'Beans that are given to each other in a circle cannot be built. Share state through a third bean.']
      : this.path.length > 3 * MAX_NESTING || ++this.values > MAX_VALUES
        ? ['too-large', 'These beans are nested too deep, or hold too many values. Flatten them.']
        : undefined;
    if (problem) return this.refuse(problem[0], problem[1], place);
    this.path.push(element);
    const given = this.content(element, wanted);
    this.path.pop();
    return given;
  }

  refuse(code: string, message: string, place: Place): Given {
    this.reading.error(code, message, place);
    return { kind: 'value', value: OPEN, place };
  }

  private content(element: XmlElement, wanted: Wanted): Given {
    const { name, attributes, place } = element;
    const value = (found: Value): Given => ({ kind: 'value', value: found, place });
    const text = (template: string): Value => this.evaluate(template, wanted.scope, place);
    if (COLLECTIONS.includes(name)) {
      return { kind: 'list', items: childrenOf(element, ...VALUES).map((item) => this.given(item, wanted)), place };
    }
    switch (name) {
      case 'bean':
        return this.memoized(element, wanted);
      case 'ref':
        return this.reference(text(attributes.bean ?? attributes.local ?? ''), wanted.role, element);
      case 'idref':
        return value(text(attributes.bean ?? attributes.local ?? ''));
      case 'value':
        return value(this.typed(text(element.text), element));
      case 'null':
        return value({ ...EMPTY, typed: null });
      case 'constant': {
        const constant = constantOf(attributes['static-field'] ?? '');
        const message = `The Java constant "${attributes['static-field']}" is not known. Write its value instead.`;
        return constant ? value(literal(constant)) : this.refuse('unsupported', message, place);
      }
      default: {
        const entries = childrenOf(element, 'entry', 'prop').map((entry) => [
          text(entry.attributes.key ?? '').text,
          entry.name === 'prop' ? value(text(entry.text.trim())) : this.given(contentOf(entry, this.reading), wanted),
        ]);
        return { kind: 'map', entries: Object.fromEntries(entries), place };
      }
    }
  }

  private typed(value: Value, { attributes: { type = '' }, place }: XmlElement): Value {
    if (/^(java\.lang\.)?boolean$/i.test(type)) {
      return { ...value, typed: this.reading.boolean({ label: 'This value', value, place }) ?? null };
    }
    if (!NUMBER_TYPE.test(type) || value.open) return value;
    const typed = value.text.trim() === '' ? NaN : Number(value.text);
    if (Number.isNaN(typed)) this.reading.error('bad-value', `"${value.text}" is not a number of type ${type}.`, place);
    return Math.abs(typed) > Number.MAX_SAFE_INTEGER ? value : { ...value, typed };
  }

  private reference(name: Value, role: WantedRole, { place }: XmlElement): Given {
    const id = name.text.trim();
    if (name.open || id === '') {
      if (!name.open) this.reading.error('empty-value', 'This reference is empty. Name a bean.', place);
      if (role !== 'setting') this.reading.artifact({ ref: name, role, properties: new Map(), place });
      return { kind: 'value', value: OPEN, place };
    }
    const { container } = this;
    const found =
      container.find(id) ??
      (role === 'setting' ? container.definition('bean', id, place, this.reading) : container.implied(id, place));
    if (!found) return { kind: 'value', value: OPEN, place };
    if (VALUES.includes(found.name) && ['beans', 'util'].includes(schemaOf(found))) {
      return this.given(found, { scope: 'singleton', role, shared: true });
    }
    const what = `<${schemaOf(found)}:${found.name}>`;
    return this.refuse(
      'unsupported',
      `"${id}" is a ${what}, which cannot be given to a bean or a step here. Write it as a <bean> whose class is an artifact.`,
      place,
    );
  }

  private memoized(element: XmlElement, wanted: Wanted): Given {
    const byUse = this.read.get(element) ?? new Map<string, Given>();
    const use = `${wanted.role} ${wanted.scope}`;
    this.read.set(element, byUse);
    if (!byUse.has(use)) byUse.set(use, this.readBean(element, wanted));
    return byUse.get(use)!;
  }

  private scopeOf({ attributes, place }: BeanDefinition, outer: BeanScope): BeanScope {
    const field = { label: '"scope" of <bean>', value: literal(attributes.scope ?? ''), place };
    return this.reading.choice(field, SCOPES) ?? outer;
  }

  private readBean(element: XmlElement, wanted: Wanted): Given {
    const { container, reading } = this;
    const definition = withoutMultiResource(definitionOf(element, container, reading), container, reading);
    const { attributes, place } = definition;
    const scope = this.scopeOf(definition, wanted.scope);
    const className = this.evaluate(attributes.class ?? '', 'singleton', place);
    const ref = className.text.trim();
    for (const [name, instead] of Object.entries(UNSUPPORTED_ATTRIBUTES)) {
      if (!attributes[name] || /^(no|default)$/.test(attributes[name])) continue;
      return this.refuse('unsupported', `"${name}" is not supported. ${instead}`, place);
    }
    if (attributes.abstract === 'true')
      return this.refuse('wrong-role', 'This bean is abstract: it can only be a parent.', place);
    if (ref === '' && !className.open)
      return this.refuse('missing-attribute', '<bean> needs the attribute "class".', place);
    if (ref === 'java.lang.String' && definition.positional.length === 1) {
      return this.given(definition.positional[0], { scope, role: 'bean' });
    }

    const stock = className.open ? undefined : stockNameOf(ref);
    const role = stock ? STOCK[stock].role : wanted.role;
    if (role !== wanted.role && wanted.role !== 'bean' && wanted.role !== 'stream') {
      return this.refuse('wrong-role', `${stock} cannot be used as the ${wordsFor(wanted.role)}.`, place);
    }
    if (role === 'setting' && !stock) {
      return this.refuse(
        'unsupported',
        `The class "${ref}" is not supported here. Use the class of Spring's own for this setting.`,
        place,
      );
    }
    const inject = (given: XmlElement): Given => this.given(given, { scope, role: 'bean' });
    const values = stock
      ? stockValues(stock, definition, scope, this)
      : mapValues(Object.fromEntries(definition.named), inject);
    if (role === 'setting' && values.path) return values.path;
    const bean: Bean = {
      identity: element,
      scope: !wanted.shared ? 'prototype' : scope === 'singleton' ? 'job' : scope,
      stock,
      values: mapValues(values, injectedOf),
      arguments: stock ? [] : definition.positional.map(inject).map(injectedOf),
      initMethod: stock ? undefined : attributes['init-method'],
      rebind: (late) => this.rebound(element, wanted, late),
    };
    const given: GivenBean = {
      kind: 'bean',
      artifact: { ref, properties: {}, place, bean },
      values,
      digest: digestOf(stock ?? ref, values),
      place,
    };
    if (role === 'setting') return given;
    return this.withinItsScope(stock ? this.asStock(given, role) : this.asArtifact(given, className, role));
  }

  private asArtifact(given: GivenBean, ref: Value, wanted: ArtifactRole): GivenBean {
    const declaration = findBuiltIn(given.artifact.ref);
    const properties = new Map<string, PropertyValue>();
    for (const [name, value] of Object.entries(given.values)) {
      if (value.kind === 'value') properties.set(name, value);
      else if (declaration)
        this.reading.error('bad-property', `"${name}" of ${declaration.name} takes a plain value.`, value.place);
    }
    if (declaration && given.artifact.bean!.arguments.length > 0) {
      this.reading.error(
        'bad-property',
        `${declaration.name} takes <property> elements, not <constructor-arg>.`,
        given.place,
      );
    }
    // A built-in keeps its own role where the job gives it none, or Spring's name for it.
    const keepsRole = ['bean', 'stream', { batchlet: 'tasklet', mapper: 'partitioner' }[declaration?.role as string]];
    const role = declaration && keepsRole.includes(wanted) ? declaration.role : wanted;
    return this.registered(given, ref, role, properties);
  }

  private asStock(given: GivenBean, role: ArtifactRole): GivenBean {
    const builtIn = builtInFor(given, this.reading);
    if (!builtIn) return given;
    const { ref, properties } = builtIn;
    const changed = { ...given, artifact: { ...given.artifact, ref } };
    return this.registered(changed, literal(ref), findBuiltIn(ref)?.role ?? role, properties);
  }

  private registered(
    given: GivenBean,
    ref: Value,
    role: ArtifactRole,
    properties: Map<string, PropertyValue>,
  ): GivenBean {
    this.reading.artifact({
      ref,
      role,
      properties,
      place: given.place,
      advice: () => this.container.adviceOn(ref.text, this.reading),
    });
    // Half of a path is worse than none.
    const known = new Map([...properties].filter(([, { value }]) => !value.open));
    return { ...given, artifact: { ...given.artifact, properties: filled(known) } };
  }

  /** A built-in belongs to one step, and so does a bean that holds one, or that holds a bean of a step's scope. */
  private withinItsScope(given: GivenBean): GivenBean {
    const { artifact } = given;
    const isBound = findBuiltIn(artifact.ref) || partsOf(artifact).some(({ bean }) => bean?.scope === 'step');
    if (isBound) artifact.bean!.scope = 'step';
    return given;
  }

  private rebound(element: XmlElement, wanted: Wanted, late: LateScope): ArtifactRef {
    const reading = new Reading(this.reading.scope);
    const given = new Wiring(this.container, reading, late).given(element, wanted);
    reading.assertValid();
    return (given as GivenBean).artifact;
  }
}
