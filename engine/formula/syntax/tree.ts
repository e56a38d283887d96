import { DataError, StepwellError } from '../../errors.ts';

/** A formula's text, and the property that holds it. */
export interface Source {
  text: string;
  /** Absent when the message will name the property anyway. */
  property?: string;
}

export type Comparator = '=' | '!=' | '<' | '<=' | '>' | '>=';
export type Operator = '+' | '-' | '*' | '/';

export type Shape =
  | { kind: 'number'; digits: string }
  | { kind: 'text'; value: string }
  | { kind: 'boolean'; value: boolean }
  | { kind: 'null' }
  | { kind: 'column'; name: string }
  | { kind: 'parameter'; name: string }
  | { kind: 'call'; name: string }
  | { kind: 'arithmetic'; operator: Operator }
  | { kind: 'comparison'; operator: Comparator }
  | { kind: 'and' | 'or' | 'not' | 'negate' | 'in' | 'between' | 'like' }
  /** Its parts are pairs of a condition and a result, then the result otherwise. `switch` starts with its subject. */
  | { kind: 'case' | 'switch' };

export interface Span {
  source: Source;
  start: number;
  end: number;
}

export type Node = Shape & Span & { parts: Node[]; depth: number };
export type NodeOf<Kind extends Node['kind']> = Node & { kind: Kind };

export type SelectItem = { kind: 'all'; except: NodeOf<'column'>[] } | { kind: 'one'; name: string; formula: Node };

const EXCERPT = 30;

/** Its `fault` and `span` are the message and the place apart, for an editor to show. */
export class FormulaError extends StepwellError {
  declare readonly fault: string;
  declare readonly span: Span;
}

/** A fault in a formula itself, marked where it starts. No list of exceptions can skip it. */
export function formulaError(message: string, span: Span, code = 'bad-formula'): StepwellError {
  const { source, start } = span;
  const { text, property } = source;
  const before = (start > EXCERPT ? '…' : '') + text.slice(Math.max(0, start - EXCERPT), start);
  const after = text.slice(start, start + EXCERPT) + (text.length > start + EXCERPT ? '…' : '');
  const where = `At character ${Array.from(text.slice(0, start)).length + 1}${property ? ` of ${property}` : ''}`;
  const error = new FormulaError(code, `${message} ${where}: ${`${before}▶${after}`.replace(/\s/g, ' ')}`);
  return Object.assign(error, { fault: message, span });
}

/** Does work that needs no row, so that whatever would reject one is a fault of the formula. */
export function beforeRows<Result>(span: Span, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw error instanceof DataError ? formulaError(error.message, span) : error;
  }
}

export function textOfSpan({ source, start, end }: Span): string {
  return source.text.slice(start, end);
}

/** The nodes of one kind in a formula, in reading order. */
export function nodesOf<Kind extends Node['kind']>(node: Node, kind: Kind): NodeOf<Kind>[] {
  const inside = node.parts.flatMap((part) => nodesOf(part, kind));
  return node.kind === kind ? [node as NodeOf<Kind>, ...inside] : inside;
}
