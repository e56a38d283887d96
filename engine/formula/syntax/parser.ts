import { columnKey } from '../../rows/columns.ts';
import { didYouMean } from '../../suggestion.ts';
import { findFunction, functionNames } from '../signatures.ts';
import { type Token, tokenize } from './tokens.ts';
import {
  type Comparator,
  formulaError,
  type Node,
  type NodeOf,
  type Operator,
  type SelectItem,
  type Shape,
  type Source,
  type Span,
  textOfSpan,
} from './tree.ts';

const MAX_DEPTH = 200;

const COMPARATORS: Record<string, Comparator> = {
  '=': '=',
  '==': '=',
  '!=': '!=',
  '<>': '!=',
  '<': '<',
  '<=': '<=',
  '>': '>',
  '>=': '>=',
};
// Other keywords, such as `in` and `end`, can name a column, as they never start a value.
const RESERVED = new Set(['and', 'or', 'not', 'when', 'then', 'else', 'as']);
const CASTS = ['text', 'varchar', 'number', 'decimal', 'integer', 'boolean', 'date', 'datetime', 'timestamp'];

/** Recursive descent, from the loosest operator to the tightest. */
class Parser {
  private readonly tokens: Token[];
  private position = 0;
  private nesting = 0;

  constructor(source: Source) {
    this.tokens = tokenize(source);
  }

  wholeFormula(): Node {
    const formula = this.item();
    if (this.next.kind !== 'end') throw this.unexpected('an operator, such as "and",');
    return formula;
  }

  selectList(): SelectItem[] {
    const items: SelectItem[] = [];
    const names = new Set<string>();
    do {
      const first = this.next;
      const item = this.selectItem();
      const name = item.kind === 'one' ? `"${columnKey(item.name)}"` : '*';
      if (names.has(name)) throw formulaError(`The output would have ${name} twice. Rename one with "as".`, first);
      names.add(name);
      items.push(item);
    } while (this.take(',') && this.next.kind !== 'end');
    if (this.next.kind !== 'end') throw this.unexpected('a comma, an operator or "as"');
    return items;
  }

  private selectItem(): SelectItem {
    if (this.take('*')) {
      if (!this.take('except', 'exclude')) return { kind: 'all', except: [] };
      if (!this.take('(')) return { kind: 'all', except: [this.column()] };
      return { kind: 'all', except: this.listed(() => this.column()) };
    }
    const formula = this.item();
    if (this.take('as')) return { kind: 'one', name: this.column().name, formula };
    return { kind: 'one', name: formula.kind === 'column' ? formula.name : textOfSpan(formula), formula };
  }

  /** A formula may start with the `=` that a spreadsheet wants. */
  private item(): Node {
    this.take('=');
    return this.formula();
  }

  private formula(): Node {
    return this.nested(() => this.joined('or', () => this.joined('and', () => this.negation())));
  }

  private joined(kind: 'and' | 'or', part: () => Node): Node {
    const first = this.next;
    const parts = [part()];
    while (this.take(kind)) parts.push(part());
    return parts.length === 1 ? parts[0] : this.node({ kind }, first, parts);
  }

  private negation(): Node {
    const first = this.next;
    if (!this.take('not')) return this.comparison();
    return this.node({ kind: 'not' }, first, [this.nested(() => this.negation())]);
  }

  private comparison(): Node {
    const first = this.next;
    const left = this.concatenation();
    const symbol = this.take(...Object.keys(COMPARATORS));
    if (symbol) {
      const right = this.concatenation();
      if (this.sees(...Object.keys(COMPARATORS))) {
        throw formulaError('Comparisons cannot be chained. Join them with "and", or use "between".', this.next);
      }
      return this.node({ kind: 'comparison', operator: COMPARATORS[symbol] }, first, [left, right]);
    }
    const is = this.take('is');
    const negated = this.take('not');
    if (is) this.expect('null', 'blank', 'empty');
    const test = is ? this.node({ kind: 'call', name: 'is_blank' }, first, [left]) : this.membership(first, left);
    if (!negated) return test ?? left;
    if (!test) throw this.unexpected('"in", "like" or "between"');
    return this.node({ kind: 'not' }, first, [test]);
  }

  private membership(first: Span, subject: Node): Node | undefined {
    if (this.take('like', 'ilike')) return this.node({ kind: 'like' }, first, [subject, this.concatenation()]);
    if (this.take('in')) {
      this.expect('(');
      return this.node({ kind: 'in' }, first, [subject, ...this.listed(() => this.formula())]);
    }
    if (!this.take('between')) return undefined;
    const low = this.concatenation();
    this.expect('and');
    return this.node({ kind: 'between' }, first, [subject, low, this.concatenation()]);
  }

  private concatenation(): Node {
    const first = this.next;
    const term = (): Node => this.chain(['+', '-'], () => this.chain(['*', '/', '%'], () => this.signed()));
    const parts = [term()];
    while (this.take('||', '&')) parts.push(term());
    return parts.length === 1 ? parts[0] : this.node({ kind: 'call', name: 'concat' }, first, parts);
  }

  private chain(symbols: string[], part: () => Node): Node {
    const first = this.next;
    let left = part();
    for (let symbol; (symbol = this.take(...symbols));) {
      // `price * 20% + 1` would otherwise be read as a remainder.
      if (symbol === '%' && this.sees('+', '-') && this.next.start > this.last.end) {
        throw formulaError('"%" gives a remainder. Write a percentage as a fraction, such as 0.2.', this.last);
      }
      const shape: Shape =
        symbol === '%' ? { kind: 'call', name: 'mod' } : { kind: 'arithmetic', operator: symbol as Operator };
      left = this.node(shape, first, [left, part()]);
    }
    return left;
  }

  private signed(): Node {
    const first = this.next;
    const sign = this.take('-', '+');
    if (sign) {
      const shape: Shape = sign === '-' ? { kind: 'negate' } : { kind: 'call', name: 'number' };
      return this.node(shape, first, [this.nested(() => this.signed())]);
    }
    const base = this.value();
    if (!this.take('^')) return base;
    return this.node({ kind: 'call', name: 'power' }, first, [base, this.nested(() => this.signed())]);
  }

  private value(): Node {
    const token = this.next;
    const { kind, value } = token;
    if (this.take('(')) {
      const inner = this.formula();
      this.expect(')');
      return inner;
    }
    if (kind === 'name') return this.column();
    if (kind === 'symbol' || kind === 'end' || (kind === 'word' && RESERVED.has(value.toLowerCase()))) {
      throw this.unexpected('a value');
    }
    this.position++;
    if (kind === 'number') return this.node({ kind, digits: value }, token);
    if (kind === 'text') return this.node({ kind, value }, token);
    return kind === 'parameter' ? this.node({ kind, name: value }, token) : this.afterWord(token);
  }

  private afterWord(token: Token): Node {
    const word = token.value.toLowerCase();
    if (word === 'null') return this.node({ kind: 'null' }, token);
    if (word === 'true' || word === 'false') return this.node({ kind: 'boolean', value: word === 'true' }, token);
    if (word === 'case') return this.choice(token);
    if (this.take('(')) return word === 'cast' ? this.cast(token) : this.call(token, word);
    if (this.next.kind === 'text' && ['date', 'datetime', 'timestamp'].includes(word)) {
      return this.node({ kind: 'call', name: findFunction(word)!.name }, token, [this.value()]);
    }
    return this.node({ kind: 'column', name: token.value }, token);
  }

  private choice(first: Token): Node {
    if (this.next.kind === 'end' || (this.next.kind === 'symbol' && !this.sees('(', '-'))) {
      throw formulaError(`"case" needs a "when". For a column of that name, write [${first.value}].`, first);
    }
    const parts = this.sees('when') ? [] : [this.formula()];
    const kind = parts.length === 0 ? 'case' : 'switch';
    this.expect('when');
    do {
      parts.push(this.formula());
      this.expect('then');
      parts.push(this.formula());
    } while (this.take('when'));
    parts.push(this.take('else') ? this.formula() : this.node({ kind: 'null' }, first));
    this.expect('end');
    return this.node({ kind }, first, parts);
  }

  private cast(first: Token): Node {
    const value = this.formula();
    this.expect('as');
    const { name } = findFunction(this.expect(...CASTS))!;
    this.expect(')');
    return this.node({ kind: 'call', name }, first, [value]);
  }

  private call(first: Token, word: string): Node {
    const found = findFunction(word);
    if (!found) {
      const hint = ['sum', 'count', 'avg', 'average'].includes(word)
        ? ' A formula sees one row at a time: for totals, use the sql batchlet.'
        : didYouMean(word, functionNames);
      throw formulaError(`There is no function "${first.value}".${hint}`, first);
    }
    const { name, signature, fewest, most } = found;
    const parts = this.take(')') ? [] : this.listed(() => this.formula());
    if (parts.length < fewest || parts.length > most) {
      throw formulaError(`Too ${parts.length < fewest ? 'few' : 'many'} arguments. Write ${signature}.`, first);
    }
    if (name === 'if') {
      return this.node({ kind: 'case' }, first, parts[2] ? parts : [...parts, this.node({ kind: 'null' }, first)]);
    }
    if (name === 'lookup') {
      // These are columns of the other file, so they may be written as names or as text.
      for (const index of [1, 3]) {
        const part = parts[index];
        if (part.kind === 'column') parts[index] = { ...part, kind: 'text', value: part.name };
      }
    }
    return this.node({ kind: 'call', name }, first, parts);
  }

  private column(): NodeOf<'column'> {
    const token = this.next;
    if (!['word', 'name', 'text'].includes(token.kind) || token.value.trim() === '') {
      throw this.unexpected("a column's name");
    }
    this.position++;
    return this.node({ kind: 'column', name: token.value }, token) as NodeOf<'column'>;
  }

  /** The rest of a list whose opening bracket has been taken. */
  private listed<Member>(member: () => Member): Member[] {
    const members = [member()];
    while (this.expect(',', ')') === ',') members.push(member());
    return members;
  }

  private nested(inner: () => Node): Node {
    this.limitDepth(++this.nesting, this.next);
    const node = inner();
    this.nesting--;
    return node;
  }

  private node(shape: Shape, { source, start }: Span, parts: Node[] = []): Node {
    const depth = 1 + parts.reduce((deepest, part) => Math.max(deepest, part.depth), 0);
    this.limitDepth(depth, this.last);
    return { ...shape, source, start, end: this.last.end, parts, depth };
  }

  private limitDepth(depth: number, at: Span): void {
    if (depth <= MAX_DEPTH) return;
    throw formulaError(`A formula may be nested ${MAX_DEPTH} deep. Give its parts names with "as".`, at);
  }

  private get next(): Token {
    return this.tokens[this.position];
  }

  private get last(): Token {
    return this.tokens[this.position - 1];
  }

  private sees(...wanted: string[]): boolean {
    const { kind, value } = this.next;
    return (kind === 'word' || kind === 'symbol') && wanted.includes(value.toLowerCase());
  }

  private take(...wanted: string[]): string | undefined {
    return this.sees(...wanted) ? this.tokens[this.position++].value.toLowerCase() : undefined;
  }

  private expect(...wanted: string[]): string {
    const found = this.take(...wanted);
    if (!found) throw this.unexpected(wanted.map((word) => `"${word}"`).join(' or '));
    return found;
  }

  private unexpected(wanted: string): Error {
    const { next, last } = this;
    const found = next.kind === 'end' ? 'the formula ends' : `found "${textOfSpan(next).slice(0, 40)}"`;
    let hint = '';
    if (last?.kind === 'symbol' && last.value === '%') hint = ' Write a percentage as a fraction, such as 0.2.';
    else if (last && [last, next].every(({ kind }) => kind === 'word' || kind === 'number')) {
      hint = ` A column's name with spaces, or one that is a keyword, goes in brackets: [${last.source.text.slice(last.start, next.end)}].`;
    }
    return formulaError(`Expected ${wanted} but ${found}.${hint}`, next);
  }
}

export function parseFormula(text: string, property?: string): Node {
  return new Parser({ text, property }).wholeFormula();
}

export function parseSelect(text: string, property?: string): SelectItem[] {
  return new Parser({ text, property }).selectList();
}
