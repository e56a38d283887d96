import type { Origin } from '../../../rows/row.ts';
import type { CellKind } from '../../../rows/columns.ts';
import { decodeCodes } from './codes.ts';
import { looksIndented } from './escapes.ts';
import { fieldsOf } from './fields.ts';
import type { Element } from './element.ts';
import { type Attributes, localName, MAX_TOKEN, type XmlHandler, XmlParser } from './parser.ts';
import { PlainRecords } from './plain-records.ts';

export interface XmlRecord {
  texts: string[];
  origin: Origin;
}

/** What becomes of one path of elements. */
interface Plan {
  element: Element;
  parent: Plan | undefined;
  children: Map<string, Plan>;
  role: 'outside' | 'beside' | 'record' | 'field' | 'list' | 'nested';
  /** The column of its text or its list, or -1. */
  column: number;
  attributes: [name: string, column: number][];
  /** Of the element that is open. */
  text: string;
  keepSpace: boolean;
  value: Record<string, unknown> | undefined;
}

/** Turns the records of one file into cells. */
export class XmlRecords implements XmlHandler {
  readonly names: string[] = [];
  readonly kinds: (CellKind | undefined)[] = [];
  private readonly file: string;
  private readonly parser: XmlParser;
  private readonly indexes = new Map<string, number>();
  private readonly plain: PlainRecords | undefined;
  private current: Plan;
  private found: (XmlRecord | string)[] = [];
  private texts: string[] = [];
  private lists = new Map<number, unknown[]>();
  private line = 0;
  /** The text from `sourceStart` on, and where in the file the open record starts; -1 between records. */
  private source = '';
  private sourceStart = 0;
  private recordStart = -1;

  constructor(file: string, document: Element, records: Element[]) {
    this.file = file;
    this.parser = new XmlParser(file, this);
    const plans = new Map<Element, Plan>();
    const parents = new Set(records.map(({ parent }) => parent));
    const around = new Set<Element | null>();
    for (const record of records) for (let above = record.parent; above; above = above.parent) around.add(above);
    for (const element of document.all()) {
      const parent = plans.get(element.parent!);
      let role: Plan['role'] = parents.has(element.parent) && !around.has(element) ? 'beside' : 'outside';
      if (records.includes(element)) role = 'record';
      else if (parent?.role === 'list' || parent?.role === 'nested') role = 'nested';
      else if (parent?.role === 'record' || parent?.role === 'field') role = element.repeats ? 'list' : 'field';
      const plan = {
        element,
        parent,
        role,
        children: new Map(),
        column: -1,
        attributes: [],
        text: '',
        keepSpace: false,
        value: undefined,
      };
      parent?.children.set(element.name, plan);
      plans.set(element, plan);
    }
    for (const record of records) this.addColumns(record, plans);
    this.current = plans.get(document)!;
    this.plain = records.length > 0 ? this.shortCut(records[0], plans) : undefined;
  }

  /** Gives the records that this piece of text completes, and a word for each element passed over between them. */
  read(text: string): (XmlRecord | string)[] {
    if (this.recordStart >= 0 && this.parser.position - this.recordStart > MAX_TOKEN) {
      this.parser.fail('limit', `A record is longer than ${MAX_TOKEN} characters. Check the reader's "record".`);
    }
    const keep =
      this.recordStart >= 0 ? this.recordStart - this.sourceStart : Math.max(0, this.source.lastIndexOf('<'));
    this.source = this.source.slice(keep) + text;
    this.sourceStart += keep;
    this.found = [];
    if (this.plain) this.plain.feed(text, this.parser);
    else this.parser.write(text);
    return this.found;
  }

  open(name: string, attributes: Attributes): void {
    // The file was outlined just now. If it has changed since, that is noticed and reported instead.
    const plan = (this.current = this.current.children.get(name)!);
    if (plan.role === 'outside') return;
    if (plan.role === 'beside') return void this.found.push('other element');
    if (plan.role === 'record') {
      this.texts = this.names.map(() => '');
      const tagEnd = this.parser.position - this.sourceStart;
      const tagStart = this.source.lastIndexOf('<', tagEnd - 1);
      this.line = this.parser.line - (this.source.slice(tagStart, tagEnd).match(/\r\n?|\n/g)?.length ?? 0);
      this.recordStart = this.sourceStart + tagStart;
    }
    plan.text = '';
    plan.keepSpace = attributes['xml:space'] === 'preserve';
    if (plan.role === 'list' || plan.role === 'nested') {
      plan.value = plan.element.structured ? nestedValueOf(plan.element, attributes) : undefined;
    } else {
      for (const [attribute, column] of plan.attributes) this.texts[column] = attributes[attribute] ?? '';
    }
  }

  text(text: string): void {
    if (this.recordStart >= 0) this.current.text += text;
  }

  close(): void {
    const plan = this.current;
    const { role, element, column, value } = plan;
    this.current = plan.parent!;
    if (role === 'outside' || role === 'beside') return;
    const trim = element.children.size > 0 || (!plan.keepSpace && looksIndented(plan.text));
    const text = trim && (column >= 0 || value) ? plan.text.trim() : plan.text;
    if (role === 'field' || role === 'record') {
      if (column >= 0) this.texts[column] = text;
      if (role === 'record') this.endRecord();
      return;
    }
    if (value && element.hasText) value['#text'] = text;
    if (role === 'list') {
      if (!this.lists.has(column)) this.lists.set(column, []);
      this.lists.get(column)!.push(value ?? text);
    } else if (element.repeats)
      ((this.current.value![decodeCodes(element.name)] ??= []) as unknown[]).push(value ?? text);
    else this.current.value![decodeCodes(element.name)] = value ?? text;
  }

  private endRecord(): void {
    const { texts, lists, file, line, sourceStart } = this;
    if (lists.size > 0) {
      for (const [column, list] of lists) texts[column] = JSON.stringify(list);
      lists.clear();
    }
    const raw = this.source.slice(this.recordStart - sourceStart, this.parser.position - sourceStart);
    this.found.push({ texts, origin: { file, line, raw } });
    this.recordStart = -1;
  }

  /** A record that holds a list is left to the parser: a pattern would capture only the last of it. */
  private shortCut(record: Element, plans: Map<Element, Plan>): PlainRecords | undefined {
    if (record.all().some((part) => part !== record && part.repeats)) return undefined;
    const blank = this.names.map(() => '');
    const plain = new PlainRecords(record, {
      inParent: () => this.current.element === record.parent,
      take: (values, raw, line) => {
        const texts = blank.slice();
        for (let at = 0; at < columns.length; at++) texts[columns[at]] = values[at + 1] ?? '';
        this.found.push({ texts, origin: { file: this.file, line, raw } });
      },
    });
    const columns = plain.captures.map(({ element, attribute }) => {
      const plan = plans.get(element)!;
      return attribute ? plan.attributes.find(([name]) => name === attribute)![1] : plan.column;
    });
    return plain;
  }

  /** Records at different paths share the columns that have the same name. */
  private addColumns(record: Element, plans: Map<Element, Plan>): void {
    const taken = new Set<string>();
    for (const { name: wanted, element, attribute } of fieldsOf(record)) {
      let name = wanted;
      for (let copy = 2; taken.has(name); copy++) name = `${wanted}_${copy}`;
      taken.add(name);
      const plan = plans.get(element)!;
      const kind = plan.role === 'list' ? 'json' : undefined;
      const column = this.indexes.get(name) ?? this.names.push(name) - 1;
      this.kinds[column] = this.indexes.has(name) && this.kinds[column] !== kind ? undefined : kind;
      this.indexes.set(name, column);
      if (attribute) plan.attributes.push([attribute, column]);
      else plan.column = column;
    }
  }
}

function nestedValueOf(element: Element, attributes: Attributes): Record<string, unknown> {
  const value: Record<string, unknown> = Object.create(null);
  for (const attribute in attributes) {
    if (element.attributes.has(attribute)) value[`@${decodeCodes(localName(attribute))}`] = attributes[attribute];
  }
  return value;
}
