import fs from 'node:fs';
import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { StepwellError } from '../errors.ts';
import type { XmlElement } from './definition.ts';

export const MAX_FILE_BYTES = 8 * 2 ** 20;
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

function tooLarge(file: string): StepwellError {
  const message = `This file is over ${MAX_FILE_BYTES / 2 ** 20} MB, too large for a job definition. Check the path.`;
  return new StepwellError('too-large', message, { place: { file } });
}

function encodingOf(bytes: Buffer): string {
  const head = bytes.toString('latin1', 0, 200);
  if (head.startsWith('\xff\xfe') || head.startsWith('<\0')) return 'utf-16le';
  if (head.startsWith('\xfe\xff') || head.startsWith('\0<')) return 'utf-16be';
  // A declaration that could be read a byte at a time is not in UTF-16, whatever it says.
  return /^\s*<\?xml[^>]*encoding\s*=\s*["'](?!utf-?16)([^"']+)/i.exec(head)?.[1] ?? 'utf-8';
}

export function readBytes(file: string): Buffer {
  const stats = fs.statSync(file);
  if (stats.size > MAX_FILE_BYTES) throw tooLarge(file);
  if (stats.isCharacterDevice() || stats.isFIFO()) {
    throw new StepwellError('file-error', 'This is not an ordinary file. Check the path.', { place: { file } });
  }
  return fs.readFileSync(file);
}

/** The text of an XML file, in the encoding that its byte order mark or declaration gives. */
export function readXml(file: string): string {
  const bytes = readBytes(file);
  const encoding = encodingOf(bytes);
  try {
    // As a stream, because Node's shortcut for whole buffers reads windows-1252 as Latin-1 and loses the euro sign.
    const decoder = new TextDecoder(encoding, { fatal: true });
    return decoder.decode(bytes, { stream: true }) + decoder.decode();
  } catch (cause) {
    const line = bytes.toString().split('\ufffd', 1)[0].split('\n').length;
    const message = `This file cannot be read as ${encoding}. Save it as UTF-8, or name its encoding on its first line, as in <?xml version="1.0" encoding="windows-1252"?>.`;
    throw new StepwellError('bad-encoding', message, { place: { file, line }, cause });
  }
}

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
