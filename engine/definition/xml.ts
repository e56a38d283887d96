import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { StepwellError } from '../errors.ts';
import type { XmlElement } from './definition.ts';
import { MAX_FILE_BYTES, tooLarge } from './source-text.ts';

export const MAX_DEPTH = 100;

export interface XmlDocument {
  root: XmlElement;
  /** The comments that stand before the root element, and then those at the start of its content. */
  leadingComments: string[];
}

type Parsed = { ':@'?: Record<string, string> } & Record<string | symbol, unknown>;

const SCHEMA_HINTS = 'http://www.w3.org/2001/XMLSchema-instance';
const PROLOG = /^(?:\s+|<\?[^]*?\?>|<!--[^]*?-->|<!DOCTYPE[^>[]*(?:\[[^\]]*\]\s*)?>)*/;
const START_TAG = /^<(?:"[^"]*"|'[^']*'|[^>"']+(?=[>"']))*>/;
const UNPARSED = /<!--[^]*?(?:-->|$)|<!\[CDATA\[[^]*?(?:\]\]>|$)/g;
const METADATA = XMLParser.getMetaDataSymbol() as symbol;

// Line breaks and tabs in attribute values are kept: as spaces, they would let a SQL comment swallow the next line.
const parser = new XMLParser({
  preserveOrder: true,
  captureMetaData: true,
  ignoreAttributes: false,
  attributeNamePrefix: '@',
  commentPropName: '#comment',
  ignorePiTags: true,
  trimValues: false,
  parseTagValue: false,
  maxNestedTags: MAX_DEPTH,
  // Naming the entities turns character references on without those of HTML.
  htmlEntities: { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" } as unknown as boolean,
});

/** Gives the line of each offset, for offsets that never decrease. */
function lineCounter(text: string): (offset: number) => number {
  let line = 1;
  let lineEnd = text.indexOf('\n');
  return (offset) => {
    for (; lineEnd !== -1 && lineEnd < offset; lineEnd = text.indexOf('\n', lineEnd + 1)) line++;
    return line;
  };
}

function refuseEntities(text: string, file: string): void {
  const markup = text.replace(UNPARSED, (skipped) => skipped.replace(/[^\n]/g, ''));
  const found = /<!ENTITY|&(?!(?:amp|lt|gt|quot|apos);)[a-z]\w*;/i.exec(markup);
  if (!found) return;
  const message = found[0].startsWith('&')
    ? `XML has no entity ${found[0]} Write the character itself, or &amp; for an ampersand.`
    : 'A job may not declare entities, which can expand without end or read other files. Use a property instead.';
  throw new StepwellError('xml-entity', message, { place: { file, line: lineCounter(markup)(found.index) } });
}

/** Root elements are copied from pages that run their attributes together (rule D13). */
function spaceRootAttributes(text: string): string {
  const prolog = PROLOG.exec(text)?.[0] ?? '';
  const rest = text.slice(prolog.length).replace(START_TAG, (tag) => tag.replace(/"[^"]*"|'[^']*'/g, '$& '));
  return prolog + rest;
}

function checkWellFormed(text: string, file: string): void {
  const verdict = XMLValidator.validate(text);
  if (verdict === true) return;
  const { msg, line } = verdict.err;
  const unclosed = /^Invalid '\[.*"(.+?)"\s*\]' found/.exec(msg);
  const message = unclosed ? `The file ends before <${unclosed[1]}> is closed.` : msg.slice(0, 300);
  throw new StepwellError('malformed-xml', `This is not well-formed XML. ${message}`, {
    place: { file, line: unclosed ? text.trimEnd().split('\n').length : line },
  });
}

const nameOf = (node: Parsed): string => Object.keys(node).find((key) => key !== ':@') ?? '';
const contentOf = (node: Parsed): Parsed[] => node[nameOf(node)] as Parsed[];
const isElement = (node: Parsed): boolean => !/^[#?]/.test(nameOf(node));
const textOf = (nodes: Parsed[]): string => nodes.map((node) => node['#text'] ?? '').join('');

function commentsBeforeElement(nodes: Parsed[]): string[] {
  const end = nodes.findIndex(isElement);
  return nodes.slice(0, Math.max(end, 0)).flatMap((node) => ('#comment' in node ? [textOf(contentOf(node))] : []));
}

function elementsOf(nodes: Parsed[], file: string, lineAt: (offset: number) => number): XmlElement[] {
  function convert(node: Parsed, outer: Record<string, string>): XmlElement {
    const place = { file, line: lineAt((node[METADATA] as { startIndex: number }).startIndex) };
    const given = Object.entries(node[':@'] ?? {}).map(([name, value]) => [name.slice(1), value]);
    const namespaces: Record<string, string> = given.length > 0 ? Object.create(outer) : outer;
    const declares = (name: string): boolean => name === 'xmlns' || name.startsWith('xmlns:');
    for (const [name, value] of given) if (declares(name)) namespaces[name.slice('xmlns:'.length)] = value.trim();

    function expand(qualified: string): [namespace: string, name: string] {
      const colon = qualified.indexOf(':');
      const prefix = qualified.slice(0, Math.max(colon, 0));
      if (prefix in namespaces) return [namespaces[prefix], qualified.slice(colon + 1)];
      const message = `The prefix of "${qualified}" is not declared. Add xmlns:${prefix}="..." to the root element.`;
      throw new StepwellError('malformed-xml', message, { place });
    }

    const attributes = given.flatMap(([qualified, value]) => {
      if (declares(qualified)) return [];
      if (!qualified.includes(':')) return [[qualified, value]];
      const [namespace, name] = expand(qualified);
      return namespace === SCHEMA_HINTS ? [] : [[`{${namespace}}${name}`, value]];
    });
    const [namespace, name] = expand(nameOf(node));
    const content = contentOf(node);
    const children = content.filter(isElement).map((child) => convert(child, namespaces));
    const text = children.length > 0 ? textOf(content).trim() : textOf(content);
    return { name, namespace, attributes: Object.fromEntries(attributes), children, text, place };
  }
  const predefined = Object.assign(Object.create(null), { '': '', xml: 'xml', xsi: SCHEMA_HINTS });
  return nodes.filter(isElement).map((node) => convert(node, predefined));
}

function parse(text: string, file: string): Parsed[] {
  try {
    return parser.parse(text);
  } catch (cause) {
    const { message } = cause as Error;
    const details = { place: { file }, cause };
    throw /nested/i.test(message)
      ? new StepwellError('too-deep', `Elements are nested over ${MAX_DEPTH} deep. Flatten the job.`, details)
      : new StepwellError('malformed-xml', `This is not well-formed XML. ${message}`, details);
  }
}

/** Throws a located `StepwellError`. Nothing outside the text is ever read: a DTD's address is not followed. */
export function parseXml(source: string, file: string): XmlDocument {
  if (source.length > MAX_FILE_BYTES) throw tooLarge(file);
  const plain = source.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
  refuseEntities(plain, file);
  // The declaration has done its work, and a blank line in front of it would be refused.
  const text = spaceRootAttributes(plain.replace(/^\s*<\?xml\s[^>]*>/, (found) => found.replace(/[^\n]/g, '')));
  checkWellFormed(text, file);
  const nodes = parse(text, file);
  const [root, second] = elementsOf(nodes, file, lineCounter(text));
  if (second) {
    throw new StepwellError('malformed-xml', 'An XML file has one root element, and this is a second.', second);
  }
  const content = contentOf(nodes.find(isElement) as Parsed);
  return { root, leadingComments: [...commentsBeforeElement(nodes), ...commentsBeforeElement(content)] };
}
