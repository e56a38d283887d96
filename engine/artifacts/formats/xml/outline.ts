import { StepwellError } from '../../../errors.ts';
import type { InputFile } from '../../files/input-file.ts';
import { XmlParser } from './parser.ts';

const MAX_PATHS = 10_000;

/** All that a file has at one path of elements. */
export class Element {
  readonly name: string;
  readonly parent: Element | null;
  readonly children = new Map<string, Element>();
  readonly attributes = new Set<string>();
  hasText = false;
  /** Whether one parent ever holds two of it. */
  repeats = false;
  count = 0;
  /** The parent's count when it was last seen. */
  seenIn = 0;

  constructor(name: string, parent: Element | null) {
    this.name = name;
    this.parent = parent;
  }

  get structured(): boolean {
    return this.children.size > 0 || this.attributes.size > 0;
  }

  /** `orders/order`. */
  get path(): string {
    return this.parent?.parent ? `${this.parent.path}/${this.name}` : this.name;
  }

  /** Those at or under it that pass the test, but none that is inside another. */
  outermost(test: (element: Element) => boolean): Element[] {
    return test(this) ? [this] : [...this.children.values()].flatMap((child) => child.outermost(test));
  }

  all(): Element[] {
    return [this, ...[...this.children.values()].flatMap((child) => child.all())];
  }
}

/** Namespace declarations, schema hints and `xml:space` say nothing about a record. */
function isData(attribute: string): boolean {
  return !/^(xmlns(:|$)|xsi:(nil|schemaLocation|noNamespaceSchemaLocation)$|xml:space$)/.test(attribute);
}

/**
 * Reads the file through, and gives the parent of its root element. An element may first appear in the last record,
 * and a table needs its header before its first row.
 */
export async function outlineOf(file: InputFile): Promise<Element> {
  const document = new Element('', null);
  let current = document;
  let paths = 0;
  const countPath = (): void => {
    if (++paths > MAX_PATHS)
      parser.fail('limit', `The file has more than ${MAX_PATHS} different elements and attributes.`);
  };
  const parser = new XmlParser(file.path, {
    open(name, attributes) {
      let element = current.children.get(name);
      if (!element) {
        countPath();
        current.children.set(name, (element = new Element(name, current)));
      }
      if (element.count++ > 0 && element.seenIn === current.count) element.repeats = true;
      element.seenIn = current.count;
      for (const attribute in attributes) {
        if (element.attributes.has(attribute) || !isData(attribute)) continue;
        countPath();
        element.attributes.add(attribute);
      }
      current = element;
    },
    text(text) {
      current.hasText ||= text.trim() !== '';
    },
    close() {
      current = current.parent!;
    },
  });
  for await (const text of file.text()) {
    parser.write(text);
    if (file.streamed > file.surveyLimit) return document;
    await new Promise(setImmediate);
  }
  if (document.children.size === 0 && file.streamed === 0) {
    throw new StepwellError('bad-xml', 'The file is empty, so it is not XML. Get a complete copy.');
  }
  parser.end();
  return document;
}
