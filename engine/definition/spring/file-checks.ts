import type { Place } from '../../errors.ts';
import { didYouMean } from '../../suggestion.ts';
import type { XmlElement } from '../definition.ts';
import { childrenOf } from '../grammar.ts';
import type { Reading } from '../reading.ts';
import { namesOf } from './container.ts';
import { VALUES, checkGrammar, is, isAbstract, schemaOf, topLevel } from './grammar.ts';

const BATCH_ROOTS = ['job', 'step', 'flow', 'job-listener', 'step-listener', 'job-repository'];

/** Spring's own machinery, whose work Stepwell's repository, launcher and threads do. */
const MACHINERY =
  /^org\.springframework\..*(Repository|Explorer|Launcher|Operator|Registry|TransactionManager|TaskExecutor|Scope)(FactoryBean|BeanPostProcessor|SmartInitializingSingleton)?$/;

/** These only set up that machinery, or find Java classes. */
const WITHOUT_EFFECT = ['initialize-database', 'annotation-config', 'annotation-driven', 'component-scan'];

function checkDefaults(beans: XmlElement, reading: Reading): void {
  for (const [name, value] of Object.entries(beans.attributes)) {
    if (!/^default-(autowire|init-method|destroy-method|merge)$/.test(name) || /^(no|false|default)$/.test(value))
      continue;
    reading.error(
      'unsupported',
      `"${name}" is not supported. Say it on each bean, and give references with ref="...".`,
      beans.place,
    );
  }
  for (const nested of childrenOf(beans, 'beans')) checkDefaults(nested, reading);
}

function checkElement(element: XmlElement, reading: Reading): void {
  const { name, attributes, place } = element;
  const schema = schemaOf(element);
  if (schema === 'stepwell:loader') {
    if (name === 'problem') reading.error(attributes.code, element.text, place);
  } else if (is(element, 'beans', 'beans')) {
    reading.warn('no-effect', `No profile is active, so the beans of "${attributes.profile}" are left out.`, place);
  } else if (is(element, 'beans', 'bean', 'alias', 'description') || is(element, 'batch', ...BATCH_ROOTS)) {
    checkGrammar(element, 'beans', reading);
    if (name === 'job-repository' && Object.keys(attributes).some((key) => /^(data-source|table-prefix)$/.test(key))) {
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

/** Every name that an attribute refers to. Spring's machinery takes `dataSource` by its name alone. */
function mentionsIn({ name, attributes, children }: XmlElement, mentioned = new Set(['dataSource'])): Set<string> {
  for (const [key, value] of Object.entries(attributes)) {
    if (name === 'alias' || (key !== 'id' && key !== 'name')) mentioned.add(value.trim());
  }
  for (const child of children) mentionsIn(child, mentioned);
  return mentioned;
}

function isUnusedBean(element: XmlElement, mentioned: Set<string>): boolean {
  const [names, schema] = [namesOf(element), schemaOf(element)];
  const isBean = schema !== 'batch' && (element.name === 'bean' || (names.length > 0 && schema !== 'beans'));
  const isNeeded = names.some((name) => mentioned.has(name)) || MACHINERY.test(element.attributes.class);
  return isBean && !isAbstract(element) && !isNeeded;
}

/** Judges what belongs to no one job of a Spring file. */
export function checkFile(root: XmlElement, reading: Reading): void {
  checkDefaults(root, reading);
  const mentioned = mentionsIn(root);
  const first = new Map<string, Place>();
  for (const element of topLevel(root)) {
    checkElement(element, reading);
    if (schemaOf(element) === 'stepwell:loader' || element.name === 'alias') continue;
    const { attributes, place } = element;
    const [name] = namesOf(element);
    const earlier = first.get(name);
    if (earlier?.file === place.file) {
      reading.error('duplicate-id', `The id "${name}" is already used on line ${earlier.line}.`, place);
    }
    if (name) first.set(name, place);
    // An imported file may hold beans for other jobs too.
    if (place.file === root.place.file && isUnusedBean(element, mentioned)) {
      const message = `No job uses "${name ?? attributes.class}", so it is never built. Refer to it, or remove it.`;
      reading.warn('unused-bean', message, place);
    }
  }
}
