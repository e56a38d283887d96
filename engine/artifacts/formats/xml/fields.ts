import { StepwellError } from '../../../errors.ts';
import { didYouMean } from '../../../suggestion.ts';
import { namesFound } from '../../files/header.ts';
import { decodeCodes } from './codes.ts';
import type { Element } from './element.ts';
import { localName } from './parser.ts';

/** Where one column's value stands in a record. */
export interface Field {
  name: string;
  element: Element;
  /** An attribute's name; else the element's text, or all of it as a JSON list if it repeats. */
  attribute?: string;
}

/** The columns of a record: `id`, `address.city`, `price.currency`. */
export function fieldsOf(record: Element, element = record, prefix = ''): Field[] {
  const own = prefix.slice(0, -1) || decodeCodes(element.name);
  if (element !== record && element.repeats) return [{ name: own, element }];
  const locals = [...element.attributes].map(localName);
  const attributes = [...element.attributes].map((attribute, index) => {
    const name = locals.indexOf(locals[index]) === locals.lastIndexOf(locals[index]) ? locals[index] : attribute;
    return { name: prefix + (element.children.has(name) ? '@' : '') + decodeCodes(name), element, attribute };
  });
  const text = element.hasText || !element.structured ? [{ name: own, element }] : [];
  const children = [...element.children.values()].flatMap((child) =>
    fieldsOf(record, child, `${prefix}${decodeCodes(child.name)}.`),
  );
  return element === record ? [...attributes, ...text, ...children] : [...text, ...attributes, ...children];
}

/** `orders`, `entries` or `OrderList` around an `order` or an `entry`. */
function isNamedForList({ name, parent }: Element): boolean {
  const [one, many] = [name, parent?.name ?? ''].map((word) => word.toLowerCase().replace(/[-_]/g, ''));
  return [`${one}s`, `${one}es`, `${one.slice(0, -1)}ies`, `${one}list`, `${one}set`, `arrayof${one}`].includes(many);
}

/** The elements that `record` names: `order`, or `orders/order`, with or without prefixes; several after commas. */
export function namedRecords(document: Element, record: string): Element[] {
  const wanted = record
    .replace(/\{[^}]*\}/g, '')
    .split(',')
    .map(
      (path) =>
        `/${path
          .split('/')
          .filter(Boolean)
          .map((name) => localName(name.trim()))
          .join('/')}`,
    );
  const matching = (fold: (text: string) => string): Element[] =>
    document.outermost((element) => wanted.some((path) => fold(`/${element.path}`).endsWith(fold(path))));
  const exact = matching((text) => text);
  const found = exact.length > 0 ? exact : matching((text) => text.toLowerCase());
  // Only a file with no list in it can truly have no records.
  const lists = document.outermost(isListed);
  const [root] = document.children.values();
  const near = didYouMean(
    record,
    root
      .all()
      .filter((element) => element !== root && element.structured)
      .map(({ name }) => name),
  );
  if (found.length > 0 || (lists.length === 0 && !near)) return found;
  const hint = near || ` It has ${lists.map(({ name }) => `<${name}>`).join(', ')}.`;
  throw new StepwellError('missing-records', `The file has no element <${record}>, which "record" names.${hint}`);
}

function isListed(element: Element): boolean {
  return element.structured && (element.repeats || isNamedForList(element));
}

/** The elements that have the most of the expected columns, if any has one; those in lists first. */
function fitting(root: Element, expected: readonly string[]): Element[] {
  const scores = new Map<Element, number>();
  for (const element of root.all().filter(({ structured }) => structured)) {
    // A root that holds only a list has a column of that name, and is no record for that.
    const names = fieldsOf(element).flatMap((field) => (element === root && field.element.repeats ? [] : field.name));
    scores.set(element, namesFound(names, expected));
  }
  const best = Math.max(1, ...scores.values());
  const listed = root.outermost((element) => scores.get(element) === best && isListed(element));
  return listed.length > 0 ? listed : root.outermost((element) => scores.get(element) === best);
}

/** For a file that has one record at most, or whose records are lone values. */
function unlisted(element: Element): Element[] {
  if (element.children.size > 1) return [element];
  const [child] = element.children.values();
  if (!child) return [];
  if (child.children.size > 0) return unlisted(child);
  if (child.structured || (child.repeats && child.hasText)) return [child];
  return child.hasText ? [element] : [];
}

/** The element that holds one record, by the columns that the job uses or else by what repeats. */
export function likelyRecords(document: Element, expected: readonly string[]): Element[] {
  const [root] = document.children.values();
  const found = [fitting(root, expected), root.outermost(isListed)].find(({ length }) => length > 0) ?? unlisted(root);
  if (new Set(found.map(({ name }) => name)).size <= 1) return found;
  const paths = found.slice(0, 10).map(({ path }) => `"${path}"`);
  throw new StepwellError(
    'unclear-records',
    `The records could be ${paths.join(' or ')}. Set the reader's "record" to one of these.`,
  );
}
