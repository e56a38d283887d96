import { StepwellError } from '../../../errors.ts';
import type { InputFile } from '../../files/input-file.ts';
import { Element } from './element.ts';
import { XmlParser } from './parser.ts';
import { PlainRecords } from './plain-records.ts';

const MAX_PATHS = 10_000;

/** Namespace declarations, schema hints and `xml:space` say nothing about a record. */
function isData(attribute: string): boolean {
  return !/^(xmlns(:|$)|xsi:(nil|schemaLocation|noNamespaceSchemaLocation)$|xml:space$)/.test(attribute);
}

function outermostRepeating(element: Element): Element | undefined {
  return (element.parent && outermostRepeating(element.parent)) ?? (element.repeats ? element : undefined);
}

/**
 * Reads the file through, and gives the parent of its root element. An element may first appear in the last record,
 * and a table needs its header before its first row.
 */
export async function outlineOf(file: InputFile): Promise<Element> {
  const document = new Element('', '', null);
  let current = document;
  /** The element of the latest tag. */
  let latest = document;
  /** Skips the records that have nothing to add. It is made anew when the outline has grown. */
  let plain: PlainRecords | undefined;
  let paths = 0;
  const countPath = (): void => {
    plain = undefined;
    if (++paths > MAX_PATHS)
      parser.fail('limit', `The file has more than ${MAX_PATHS} different elements and attributes.`);
  };
  const parser = new XmlParser(file.path, {
    open(name, attributes, tag) {
      let element = current.children.get(name);
      if (!element) {
        countPath();
        current.children.set(name, (element = new Element(name, tag, current)));
        current.order.splice(current.order.indexOf(latest) + 1, 0, element);
      }
      if (element.count++ > 0 && element.seenIn === current.count && !element.repeats) {
        element.repeats = true;
        plain = undefined;
      }
      element.seenIn = current.count;
      for (const attribute in attributes) {
        if (element.attributes.has(attribute) || !isData(attribute)) continue;
        countPath();
        element.attributes.add(attribute);
      }
      current = latest = element;
    },
    text(text) {
      if (current.hasText || text.trim() === '') return;
      current.hasText = true;
      plain = undefined;
    },
    close() {
      latest = current;
      current = current.parent!;
    },
  });
  for await (const text of file.text()) {
    const listed = outermostRepeating(latest);
    if (plain?.record !== listed)
      plain = listed && new PlainRecords(listed, { inParent: () => current === listed.parent });
    if (plain) plain.feed(text, parser);
    else parser.write(text);
    if (file.streamed > file.surveyLimit) return document;
    await new Promise(setImmediate);
  }
  if (document.children.size === 0 && file.streamed === 0) {
    throw new StepwellError('bad-xml', 'The file is empty, so it is not XML. Get a complete copy.');
  }
  parser.end();
  return document;
}
