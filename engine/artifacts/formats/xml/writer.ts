import { StepwellError } from '../../../errors.ts';
import type { Columns } from '../../../rows/columns.ts';
import type { Row } from '../../../rows/row.ts';
import type { BuiltInContext } from '../../built-in.ts';
import { FileWriter } from '../../files/file-writer.ts';
import type { OutputBuffer } from '../../files/output-buffer.ts';
import type { Encoder } from '../../files/output-format.ts';
import { familyOf, type Settings } from '../../settings.ts';
import { namedColumn, perShape } from '../lines/cells.ts';
import { copyPlain, Markup, specialBytes } from '../plain-cells.ts';
import type { XmlWriterSettings } from './declarations.ts';
import { escape, IN_ATTRIBUTE, textElement } from './escapes.ts';
import { elementName, nameProblem } from './names.ts';
import { NestedValue } from './nested-value.ts';

// U+FFFE and U+FFFF start with the byte EF.
const SPECIAL = specialBytes(0x26, 0x3c, 0x3e, 0xef);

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
