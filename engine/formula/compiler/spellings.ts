import type { Columns, Spelling } from '../../rows/columns.ts';
import type { Row, Speller } from '../../rows/row.ts';
import { CANONICAL, commonSpelling } from '../../rows/spelling.ts';
import type { Environment } from '../environment.ts';
import type { Node, NodeOf } from '../syntax/tree.ts';
import type { Operand } from './operands.ts';

/** Fixed, or following from the row; undefined where a part of a formula says nothing. */
type Source = Spelling | Speller | undefined;

const DOUBT: Spelling = { pointInDoubt: true };
const NO_ORDER = { dateOrder: undefined, dateFormat: undefined };

/** What quoted text or a parameter says by holding a decimal mark. */
function markIn(text: string): Spelling | undefined {
  const marks = /^\s*[.,]\s*$|\d[.,]|[.,][\d$]/.test(text) ? text : '';
  return marks.includes(',') ? DOUBT : marks ? CANONICAL : undefined;
}

function resultsOf({ kind, parts }: Node): Node[] {
  const pairs = parts.slice(kind === 'switch' ? 1 : 0, -1);
  return [...pairs.filter((_, index) => index % 2 === 1), parts.at(-1)!];
}

/**
 * Works out how the text that a formula gives spells numbers and dates. Text that is cut from a cell is spelled as
 * that cell's file is, a printed number has a point, and text from sources that disagree leaves the matter open.
 */
export class Spellings {
  private readonly operands = new Map<Node, Operand>();
  // A name from `select` may be used many times over.
  private readonly known = { asValue: new Map<Node, Source>(), printed: new Map<Node, Source>() };

  constructor(
    private readonly environment: Environment,
    private readonly columns: Columns,
    private readonly rows: 'bytes' | 'values',
  ) {}

  note(node: Node, operand: Operand): void {
    this.operands.set(node, operand);
  }

  of(node: Node): Spelling | Speller {
    return this.sourceOf(node, false) ?? {};
  }

  /** `printed` says that a number or a date here becomes text. */
  private sourceOf(node: Node, printed: boolean): Source {
    const known = printed ? this.known.printed : this.known.asValue;
    if (!known.has(node)) known.set(node, this.trace(node, printed));
    return known.get(node);
  }

  private trace(node: Node, printed: boolean): Source {
    const operand = this.operands.get(node)!;
    if (operand.node !== node) return this.sourceOf(operand.node, printed);
    if (operand.given) return markIn(operand.given.text);
    if (operand.column !== undefined) return this.ofColumn(operand.column, printed);
    if (node.kind === 'number' && !node.digits.includes('.')) return undefined;
    if (operand.type === 'boolean' || operand.type === 'null') return undefined;
    if (operand.type !== 'text' && operand.type !== 'any') return printed ? CANONICAL : undefined;
    if (node.kind === 'call') return this.ofCall(node, printed);
    return this.common(resultsOf(node).map((result) => this.sourceOf(result, printed)));
  }

  private ofColumn(index: number, printed: boolean): Spelling | Speller {
    if (this.rows === 'bytes') return this.columns.spellingAt(index);
    return (row) => (printed && !['text', 'null'].includes(row.kind(index)) ? CANONICAL : row.spelling(index));
  }

  private ofCall(node: NodeOf<'call'>, printed: boolean): Source {
    const { name, parts } = node;
    const given = parts.map((part) => this.operands.get(part)!.given?.text);
    const all = (nodes: Node[], asText: boolean): Source =>
      this.common(nodes.map((part) => this.sourceOf(part, asText)));
    switch (name) {
      case 'lookup':
        return this.common([this.environment.lookup(node).values.spelling(printed), all(parts.slice(4), printed)]);
      case 'coalesce':
      case 'if_error':
      case 'least':
      case 'greatest':
        return all(parts, printed);
      case 'nullif':
        return this.sourceOf(parts[0], printed);
      case 'fixed':
        return printed ? CANONICAL : undefined;
      case 'format_number': {
        const mark = given[3] ?? (given[2] === '.' ? ',' : '.');
        const isKnown = parts.slice(2).every((_, index) => given[index + 2] !== undefined);
        return isKnown && (mark === '.' || mark === ',') ? { decimalMark: mark } : DOUBT;
      }
      case 'format_date':
        return { dateFormat: given[1] };
      case 'concat':
      case 'concat_ws': {
        // A date that is put together from its parts may have them in any order.
        const abuts = (index: number): boolean => index > 0 && given[index - 1] === undefined && name === 'concat';
        const joins = given.some((text, index) => (text === undefined ? abuts(index) : /^\s*[-./]\s*$/.test(text)));
        return this.changed(all(parts, true), joins ? NO_ORDER : {});
      }
      case 'replace':
      case 'regex_replace': {
        const mark = markIn(given[2] ?? '');
        return this.changed(this.sourceOf(parts[0], true), {
          ...(mark && { decimalMark: undefined, pointInDoubt: undefined, ...mark }),
          ...(name === 'regex_replace' && /[$\\][2-9<]/.test(given[2] ?? '$2') && NO_ORDER),
        });
      }
      default:
        return all(parts.slice(0, 1), true);
    }
  }

  private changed(source: Source, changes: Spelling): Source {
    if (Object.keys(changes).length === 0) return source;
    return this.derived([source ?? {}], ([spelling]) => ({ ...spelling, ...changes }));
  }

  private common(sources: Source[]): Source {
    const known = [...new Set(sources)].filter((source) => source !== undefined);
    return known.length < 2 ? known[0] : this.derived(known, commonSpelling);
  }

  /** Is worked out again only when a source changes, so that one spelling stays one object. */
  private derived(sources: (Spelling | Speller)[], derive: (spellings: Spelling[]) => Spelling): Spelling | Speller {
    if (sources.every((source) => typeof source !== 'function')) return derive(sources);
    let [last, result]: [Spelling[], Spelling] = [[], {}];
    let lastRow: Row | undefined;
    return (row: Row) => {
      if (row === lastRow) return result;
      lastRow = row;
      const now = sources.map((source) => (typeof source === 'function' ? source(row) : source));
      if (now.some((spelling, index) => spelling !== last[index])) result = derive((last = now));
      return result;
    };
  }
}
