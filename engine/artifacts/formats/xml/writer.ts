import { ConversionError, StepwellError } from '../../../errors.ts';
import type { Columns } from '../../../rows/columns.ts';
import type { Row } from '../../../rows/row.ts';
import type { BuiltInContext } from '../../built-in.ts';
import { FileWriter } from '../../files/file-writer.ts';
import type { OutputBuffer } from '../../files/output-buffer.ts';
import type { Encoder } from '../../files/output-format.ts';
import { familyOf, type Settings } from '../../settings.ts';
import {
  JsonScanner,
  KEY_END,
  KEY_START,
  OPEN_ARRAY,
  OPEN_OBJECT,
  QUOTE,
  SPAN,
  VALUE_END,
  VALUE_START,
} from '../json/scanner.ts';
import { namedColumn, perShape } from '../lines/cells.ts';
import { copyPlain, Markup, specialBytes } from '../plain-cells.ts';
import type { XmlWriterSettings } from './declarations.ts';
import { elementName, nameProblem } from './names.ts';
import { looksIndented } from './records.ts';

// U+FFFE and U+FFFF start with the byte EF.
const SPECIAL = specialBytes(0x26, 0x3c, 0x3e, 0xef);
const FORBIDDEN = /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/u;
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
// A parser would turn a CR into LF, and in an attribute any of the three into a space.
const IN_TEXT = /[&<>\r]/g;
const IN_ATTRIBUTE = /[&<>"\t\n\r]/g;

function escape(text: string, special: RegExp, column: string): string {
  const forbidden = FORBIDDEN.exec(text)?.[0];
  if (forbidden) {
    const code = forbidden.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
    throw new ConversionError(
      `The value in column "${column}" holds the character U+${code}, which XML does not allow. Remove it in a transform.`,
    );
  }
  return text.replace(special, (character) => ENTITIES[character] ?? `&#${character.charCodeAt(0)};`);
}

function textElement(tag: string, text: string, column: string): string {
  return `<${tag}${looksIndented(text) ? ' xml:space="preserve"' : ''}>${escape(text, IN_TEXT, column)}</${tag}>`;
}

/** Writes a nested value as the reader reads one: a list repeats its element, `@id` is an attribute, `#text` is text. */
class NestedValue {
  private readonly scanner: JsonScanner;
  private readonly prefix: string;
  private readonly column: string;

  constructor(json: string, prefix: string, column: string) {
    this.scanner = new JsonScanner(Buffer.from(json));
    this.prefix = prefix;
    this.column = column;
  }

  xml(tag: string, start = this.scanner.skipSpace(0), end = this.scanner.end, inList = false): string {
    const { scanner, prefix, column } = this;
    const first = scanner.at(start);
    if (first !== OPEN_OBJECT && first !== OPEN_ARRAY) return textElement(tag, this.scalar(start, end), column);
    if (first === OPEN_ARRAY && inList) return `<${tag}>${this.xml(`${prefix}item`, start, end)}</${tag}>`;
    const base = scanner.size;
    if (scanner.members(start) < 0) throw new ConversionError(`In column "${column}": ${scanner.fault()}`);
    const spans = scanner.spans.slice(base, scanner.size);
    const attributes = new Map<string, string>();
    let content = '';
    for (let at = 0; at < spans.length; at += SPAN) {
      const [from, to] = [spans[at + VALUE_START], spans[at + VALUE_END]];
      const key = first === OPEN_ARRAY ? undefined : scanner.decode(spans[at + KEY_START], spans[at + KEY_END]);
      if (key === undefined) content += this.xml(tag, from, to, true);
      else if (key === '#text') content += escape(this.scalar(from, to), IN_TEXT, column);
      else if (key[0] !== '@' || key === '@xmlns') content += this.xml(prefix + elementName(key), from, to);
      else
        attributes.set(key, ` ${elementName(key.slice(1))}="${escape(this.scalar(from, to), IN_ATTRIBUTE, column)}"`);
    }
    return first === OPEN_ARRAY ? content : `<${tag}${[...attributes.values()].join('')}>${content}</${tag}>`;
  }

  private scalar(start: number, end: number): string {
    if (this.scanner.at(start) === QUOTE) return this.scanner.decode(start, end);
    const text = this.scanner.bytes.toString('utf8', start, end);
    return text === 'null' ? '' : text;
  }
}

function prefixOf(name: string): string {
  return name.slice(0, name.indexOf(':') + 1);
}

function rootTag(settings: XmlWriterSettings): string {
  const { root, record, namespace } = settings;
  const attributes = familyOf(settings as Settings, 'rootAttribute');
  const prefixes = [...new Set([root, record].map(prefixOf).filter(Boolean))];
  for (const prefix of prefixes.length > 0 ? prefixes : ['']) {
    const declaration = prefix ? `xmlns:${prefix.slice(0, -1)}` : 'xmlns';
    if (namespace) attributes[declaration] ??= namespace;
    if (prefix && !attributes[declaration]) {
      throw new StepwellError('bad-property', `The prefix "${prefix}" needs the property "namespace".`);
    }
  }
  const written = Object.entries(attributes).map(([name, value]) => {
    const problem = nameProblem(name);
    if (problem) throw new StepwellError('bad-property', problem);
    return ` ${name}="${escape(value, IN_ATTRIBUTE, name)}"`;
  });
  return `<${root}${written.join('')}>`;
}

export function createWriter(settings: XmlWriterSettings, context: BuiltInContext): FileWriter {
  const { root, record, encoding = 'UTF-8' } = settings;
  const prefix = prefixOf(record);
  const lineAt = (depth: number): string => (settings.indent ? `\n${'  '.repeat(depth)}` : '');
  const header = `<?xml version="1.0" encoding="${encoding.trim()}"?>${lineAt(0)}${rootTag(settings)}`;
  const footer = `${lineAt(0)}</${root}>${lineAt(0)}`;
  const [opening, opened, closing] = [`${lineAt(1)}<${record}`, '>', `${lineAt(1)}</${record}>`].map(
    (text) => new Markup(text),
  );
  const listed = settings.attributes?.split(',').map((name) => name.trim()) ?? [];

  const planOf = perShape((columns) => {
    const attributes = new Set(listed.map((name) => namedColumn(columns, name, 'attributes')));
    const fields = columns.names.map((name, index) => {
      const tag = (attributes.has(index) ? '' : prefix) + elementName(name);
      return { name, index, tag, start: new Markup(`${lineAt(2)}<${tag}>`), end: new Markup(`</${tag}>`) };
    });
    return {
      attributes: [...attributes].map((index) => fields[index]),
      elements: fields.filter(({ index }) => !attributes.has(index)),
    };
  });

  function write(row: Row, out: OutputBuffer): void {
    const { attributes, elements } = planOf(row.columns);
    opening.put(out);
    for (const { name, index, tag } of attributes) out.text(` ${tag}="${escape(row.text(index), IN_ATTRIBUTE, name)}"`);
    opened.put(out);
    for (const { name, index, tag, start, end } of elements) {
      const { length } = out;
      const nested = row.kind(index) === 'json';
      start.put(out);
      if (!nested && copyPlain(row, index, SPECIAL, out)) {
        end.put(out);
        continue;
      }
      out.length = length;
      const xml = nested
        ? new NestedValue(row.text(index), prefix, name).xml(tag)
        : textElement(tag, row.text(index), name);
      out.text(xml && lineAt(2) + xml);
    }
    closing.put(out);
  }

  function encoder(columns: Columns): Encoder {
    if (columns.names.length > 0) planOf(columns);
    return { header, footer, write };
  }

  return new FileWriter(settings, context, { encoder });
}
