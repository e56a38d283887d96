import { findBuiltIn } from '../../artifacts/catalog.ts';
import { didYouMean } from '../../suggestion.ts';
import type { XmlElement } from '../definition.ts';
import { type Value, literal } from '../value.ts';
import { type BeanDefinition, valueElement } from './bean-definition.ts';
import type { BeanScope } from './expressions.ts';
import { type Given, type GivenValue, type ValueReader, givenText, isOpen, stockOf } from './given.ts';
import { isAddress, pathOfResource } from './resources.ts';
import { type Kind, STOCK, SYNONYMS } from './stock.ts';

/** A property of a stock bean that is being read. */
interface Slot {
  label: string;
  element: XmlElement;
  scope: BeanScope;
  wiring: ValueReader;
}

const SUBSTITUTED = String.raw`[#$]\{(?:[^{}]|\{[^{}]*\})*\}`;

function read({ element, scope, wiring }: Slot): Given {
  return wiring.given(element, { scope, role: 'bean' });
}

function scalar(slot: Slot, given = read(slot)): GivenValue {
  if (given.kind === 'value') return given;
  return slot.wiring.refuse('bad-property', `${slot.label} takes a plain value.`, slot.element.place) as GivenValue;
}

function converted(slot: Slot, kind: 'integer' | 'boolean', given = scalar(slot)): GivenValue {
  const typed = slot.wiring.reading[kind]({ label: slot.label, ...given });
  return { ...given, value: { ...given.value, typed: typed ?? null } };
}

function texts(slot: Slot): GivenValue[] {
  const given = read(slot);
  if (given.kind === 'list') return given.items.map((item) => scalar(slot, item));
  const { value, place } = scalar(slot, given);
  if (value.open) return [{ kind: 'value', value, place }];
  return value.text.trim() === '' ? [] : value.text.split(',').map((text) => givenText(text.trim(), place));
}

/** Split before it is substituted, so that a parameter's spaces and commas never make further arguments. */
function command(slot: Slot): GivenValue[] {
  const { name, text, place } = slot.element;
  if (name !== 'value') return texts(slot);
  if (new RegExp(`^${SUBSTITUTED}$`).test(text.trim())) {
    const given = scalar(slot);
    return given.value.open
      ? [given]
      : given.value.text
          .trim()
          .split(/\s*,\s*|\s+/)
          .map((word) => givenText(word, place));
  }
  const separator = text.replace(new RegExp(SUBSTITUTED, 'g'), '').includes(',') ? ',' : String.raw`\s`;
  const words = text.match(new RegExp(`(?:${SUBSTITUTED}|[^${separator}])+`, 'g')) ?? [];
  return words.map((word) => scalar({ ...slot, element: valueElement(word.trim(), place) }));
}

/** Several files of one folder, as the pattern that matches them. */
function listedFiles(slot: Slot, files: GivenValue[]): Given {
  const { place } = slot.element;
  if (files.length === 1) return files[0];
  const folders = new Set(files.map(({ value }) => value.text.replace(/[^\\/]*$/, '')));
  const [folder] = folders;
  const names = files.map(({ value }) => value.text.slice(folder.length));
  if (files.some(isOpen)) return files.find(isOpen)!;
  if (folders.size === 1 && !/[{},]/.test(names.join(''))) return givenText(`${folder}{${names.join(',')}}`, place);
  const message = `${slot.label} takes files of one folder, or one pattern such as file:in/*/orders.csv.`;
  return slot.wiring.refuse('unsupported', message, place);
}

function resource(slot: Slot, prefix: string): Given {
  const { element, wiring } = slot;
  // Without its prefix, `file:#{jobParameters['input']}` is seen to be that parameter and nothing else.
  const bare = { ...element, text: element.text.trim().replace(/^file:(?=[#$]\{)/, '') };
  const given = wiring.given(element.name === 'value' ? bare : element, { scope: slot.scope, role: 'setting' });
  const pathOf = (location: string): string => location && pathOfResource(location, wiring.container.home);
  function asPath({ value, place }: GivenValue): GivenValue {
    if (isAddress(value.text)) {
      return wiring.refuse(
        'unsupported',
        `${slot.label} is an address. Fetch the file first, and give its path.`,
        place,
      ) as GivenValue;
    }
    const mentions = value.mentions.map((mention) => ({
      ...mention,
      fallback: mention.fallback && pathOf(mention.fallback),
    }));
    const path: Value = { ...literal(pathOf(value.text && prefix + value.text)), open: value.open, mentions };
    return { kind: 'value', value: path, place };
  }
  if (given.kind !== 'list') return asPath(scalar(slot, given));
  return listedFiles(
    slot,
    given.items.map((item) => asPath(scalar(slot, item))),
  );
}

function beans(slot: Slot, { role, shape, usersOnly }: Extract<Kind, { role: unknown }>): Given {
  const { label, element, scope, wiring } = slot;
  const found = wiring.given(element, { scope, role });
  const given: Given =
    shape === 'list' && found.kind === 'bean' ? { kind: 'list', items: [found], place: found.place } : found;
  const members = given.kind === 'list' ? given.items : given.kind === 'map' ? Object.values(given.entries) : [given];
  if (members.some(isOpen)) return given;
  if (given.kind !== (shape ?? 'bean') || members.some(({ kind }) => kind !== 'bean')) {
    return wiring.refuse(
      'bad-property',
      `${label} takes ${shape ? `a <${shape}> of beans` : 'a bean'}.`,
      element.place,
    );
  }
  const isOurs = given.kind === 'bean' && (stockOf(given) !== undefined || findBuiltIn(given.artifact.ref));
  return usersOnly && isOurs
    ? wiring.refuse('bad-property', `${label} takes a bean of your own.`, element.place)
    : given;
}

function valueOf(slot: Slot, kind: Exclude<Kind, 'unused'>, stock: string): Given | undefined {
  const { label, element, wiring } = slot;
  const list = (items: Given[]): Given => ({ kind: 'list', items, place: element.place });
  if (kind === 'any') return read(slot);
  if (kind === 'text') return scalar(slot);
  if (kind === 'integer' || kind === 'boolean') return converted(slot, kind);
  if (kind === 'texts') return list(texts(slot));
  if (kind === 'integers') return list(texts(slot).map((item) => converted(slot, 'integer', item)));
  if (kind === 'command') return list(command(slot));
  if (kind === 'resource') return resource(slot, stock === 'ClassPathResource' ? 'classpath:' : '');
  if ('role' in kind) return beans(slot, kind);
  const { text, open } = scalar(slot).value;
  if (!open && text.trim() !== kind.only) {
    wiring.refuse('unsupported', `${label} can only be ${kind.only}. ${kind.instead}`, element.place);
  }
  return undefined;
}

function isEmpty(given: Given): boolean {
  return given.kind === 'value' && !given.value.open && given.value.text === '';
}

/** Checks and converts what one of Spring's own classes is given. What came out empty is left to its default. */
export function stockValues(
  stock: string,
  { named, positional, place }: BeanDefinition,
  scope: BeanScope,
  wiring: ValueReader,
): Record<string, Given> {
  const { properties = {}, required = [], constructors = [] } = STOCK[stock];
  const { reading } = wiring;
  const given = new Map(
    [...named].map(([name, element]) => [Object.hasOwn(SYNONYMS, name) ? SYNONYMS[name] : name, element]),
  );
  if (positional.length > 0) {
    const unnamed = constructors.map((names) => names.filter((name) => !given.has(name)));
    const names = unnamed.find(({ length }) => length === positional.length);
    names?.forEach((name, index) => given.set(name, positional[index]));
    if (!names)
      reading.error('bad-property', `${stock} has no such constructor. Give its values as <property> elements.`, place);
  }
  const values: Record<string, Given> = {};
  for (const [name, element] of given) {
    const known = Object.keys(properties);
    if (!known.includes(name)) {
      const hint =
        didYouMean(name, known) ||
        ` It takes ${known.join(', ') || 'none'}. Remove it, or write the bean as an artifact.`;
      reading.error('bad-property', `The property "${name}" of ${stock} is not supported.${hint}`, element.place);
      continue;
    }
    const kind = properties[name];
    const value =
      kind === 'unused' ? undefined : valueOf({ label: `"${name}" of ${stock}`, element, scope, wiring }, kind, stock);
    if (value && !isEmpty(value)) values[name] = value;
  }
  for (const name of required) {
    const value = values[name];
    if (value?.kind === 'value') reading.see(value.value, { required: true });
    if (!value)
      reading.error('missing-property', `${stock} needs a value for "${name}".`, given.get(name)?.place ?? place);
  }
  return values;
}
