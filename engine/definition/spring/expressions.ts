import type { Place } from '../../errors.ts';
import { didYouMean } from '../../suggestion.ts';
import type { LateScope } from '../model.ts';
import type { Reading } from '../reading.ts';
import { EMPTY, MAX_VALUE_LENGTH, OPEN, type Value, joined, literal, withFallback } from '../value.ts';
import { MAX_NESTING } from './container.ts';

export type BeanScope = 'singleton' | 'prototype' | 'job' | 'step';

/** The scopes in which a bean may use each table (rule G9). */
const TABLES: Record<string, readonly BeanScope[]> = {
  jobParameters: ['step', 'job'],
  jobExecutionContext: ['step', 'job'],
  stepExecutionContext: ['step'],
  systemProperties: ['step', 'job', 'singleton', 'prototype'],
};

const CONSTANTS: Record<string, string> = { DELIMITER_TAB: '\t', DELIMITER_COMMA: ',' };
const SYSTEM_PROPERTY = /^(user\.(dir|name|home)|java\.io\.tmpdir|(file|line|path)\.separator|(job|package)\.dir)$/;
export const NUMBER_TYPE = /^(java\.lang\.)?(int|integer|long|short|byte|double|float)$/i;
const MAX_EXPRESSION = 2000;
const NULL: Value = { ...EMPTY, typed: null };

/** Holds the place of a value that must not be scanned again. XML cannot hold this character. */
const HOLE = '\0';

/** The value of a static field such as `DelimitedLineTokenizer.DELIMITER_TAB`, if it is one that we know. */
export function constantOf(field: string): string | undefined {
  const name = /^org\.springframework\.batch\..*\.DelimitedLineTokenizer\.(DELIMITER_\w+)$/.exec(field.trim())?.[1];
  return name && CONSTANTS[name];
}

function typedValue(typed: unknown): Value {
  if (typed == null) return NULL;
  if (typeof typed === 'string') return literal(typed);
  return { ...literal(typed instanceof Date ? typed.toISOString() : String(typed)), typed };
}

/** Where the braces that open at `start` close, past any nested or quoted ones; -1 if they never do. */
function closingBrace(text: string, start: number, quotes: boolean): number {
  const tokens = quotes ? /'[^']*'|"[^"]*"|[{}]/g : /[{}]/g;
  tokens.lastIndex = start;
  let depth = 0;
  for (let token = tokens.exec(text); token; token = tokens.exec(text)) {
    if (token[0] === '{') depth++;
    if (token[0] === '}' && --depth === 0) return token.index;
  }
  return -1;
}

class Unreadable extends Error {}

/** The part of Spring's expression language that job files use: look-ups, literals, `+` and `?:`. */
class Expression {
  private rest: string;

  constructor(
    private readonly source: string,
    private readonly lookUp: (table: string, name: string) => Value,
    private readonly fill: (text: string) => Value,
  ) {
    this.rest = source.trim();
  }

  value(): Value {
    const value = this.alternatives(0);
    return this.rest === '' ? value : this.refuse();
  }

  private take(pattern: RegExp): RegExpExecArray | null {
    const found = pattern.exec(this.rest);
    if (found) this.rest = this.rest.slice(found[0].length).trimStart();
    return found;
  }

  private refuse(): never {
    const hint = didYouMean(/\w*/.exec(this.rest)![0], Object.keys(TABLES));
    throw new Unreadable(
      `The expression #{${this.source.replaceAll(HOLE, '')}} is not supported.${hint} Use jobParameters['name'], ` +
        "the two execution contexts, systemProperties, 'text', numbers, + and ?:, or compute the value in an artifact.",
    );
  }

  private alternatives(depth: number): Value {
    if (depth > MAX_NESTING) this.refuse();
    let value = this.term(depth);
    while (this.take(/^\+/)) {
      const next = this.term(depth);
      const [left, right] = [value.typed, next.typed];
      value = typeof left === 'number' && typeof right === 'number' ? typedValue(left + right) : joined([value, next]);
    }
    return this.take(/^\?:/) ? withFallback(value, this.alternatives(depth + 1)) : value;
  }

  private term(depth: number): Value {
    if (this.take(/^\(/)) {
      const value = this.alternatives(depth + 1);
      return this.take(/^\)/) ? value : this.refuse();
    }
    const quoted = this.take(/^(?:'[^']*')+|^(?:"[^"]*")+/)?.[0];
    if (quoted) return this.fill(quoted.slice(1, -1).replaceAll(quoted[0].repeat(2), quoted[0]));
    const hole = this.take(new RegExp(`^${HOLE}\\d+${HOLE}`));
    if (hole) return this.fill(hole[0]);
    const plain = this.take(/^(-?(?:0|[1-9]\d*)(?:\.\d+)?)L?\b|^(null|true|false)\b/);
    if (plain) return typedValue(JSON.parse(plain[1] ?? plain[2]));
    const constant = constantOf(this.rest.replace(/^T\(([\w.]+)\)(\.\w+)[^]*/, '$1$2'));
    if (constant && this.take(/^T\([\w.]+\)\.\w+/)) return literal(constant);
    const table = this.take(new RegExp(`^(${Object.keys(TABLES).join('|')})\\b`));
    const key = table && this.take(/^\[\s*(?:'([^']*)'|"([^"]*)"|([\w.]+))\s*\]|^\.(\w+)\b(?!\s*\()/);
    if (!key) return this.refuse();
    return this.lookUp(table[1], this.fill(key.slice(1).find((name) => name !== undefined)!).text);
  }
}

/** Evaluates `${placeholders}`, and then `#{expressions}`, as Spring does. */
export class Expressions {
  private readonly holes: Value[] = [];

  constructor(
    private readonly placeholders: ReadonlyMap<string, string>,
    private readonly reading: Reading,
    private readonly late: LateScope,
  ) {}

  evaluate(template: string, scope: BeanScope, place: Place): Value {
    if (!/[#$]\{/.test(template)) return literal(template);
    try {
      return this.reading.afford(() => this.expressions(this.expand(template, [], place, { turns: 0 }), scope), place);
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      this.reading.error('bad-expression', error.message, place);
      return OPEN;
    }
  }

  private fill(text: string): Value {
    return joined(text.split(HOLE).map((part, index) => (index % 2 ? (this.holes[+part] ?? EMPTY) : literal(part))));
  }

  private expressions(text: string, scope: BeanScope): Value {
    const parts: Value[] = [];
    let position = 0;
    for (let start = text.indexOf('#{'); start !== -1; start = text.indexOf('#{', position)) {
      const end = closingBrace(text, start, true);
      if (end === -1) throw new Unreadable('An expression that starts with #{ must end with }.');
      if (end - start > MAX_EXPRESSION)
        throw new Unreadable(`An expression may have ${MAX_EXPRESSION} characters at most.`);
      const lookUp = (table: string, name: string): Value => this.lookUp(table, name, scope);
      const value = new Expression(text.slice(start + 2, end), lookUp, (part) => this.fill(part)).value();
      // Alone, an expression keeps its type.
      if (start === 0 && end === text.length - 1) return value;
      parts.push(this.fill(text.slice(position, start)), value);
      position = end + 1;
    }
    return joined([...parts, this.fill(text.slice(position))]);
  }

  private lookUp(table: string, name: string, scope: BeanScope): Value {
    if (!TABLES[table].includes(scope)) {
      throw new Unreadable(`${table} is not known yet when this is built. Use it in a bean that has scope="step".`);
    }
    if (table === 'systemProperties') return this.reading.systemProperty(name);
    if (table === 'jobParameters') return this.parameter(name);
    const context = table === 'jobExecutionContext' ? this.late.jobExecutionContext : this.late.stepExecutionContext;
    return context ? typedValue(context.get(name)) : OPEN;
  }

  private parameter(name: string): Value {
    const { scope } = this.reading;
    if (scope && !Object.hasOwn(scope.parameters, name)) return NULL;
    const value = this.reading.parameter(name);
    const type = scope?.parameterTypes?.[name] ?? '';
    if (type === 'java.lang.Boolean') return { ...value, typed: value.text.toLowerCase() === 'true' };
    const isNumber = NUMBER_TYPE.test(type) && Math.abs(Number(value.text)) <= Number.MAX_SAFE_INTEGER;
    return isNumber ? { ...value, typed: Number(value.text) } : value;
  }

  /** `within` are the placeholders whose values are being expanded. */
  private expand(text: string, within: string[], place: Place, budget: { turns: number }): string {
    let expanded = '';
    let position = 0;
    for (let start = text.indexOf('${'); start !== -1; start = text.indexOf('${', position)) {
      const end = closingBrace(text, start, false);
      if (end === -1) break;
      if (++budget.turns > 1000 || expanded.length > MAX_VALUE_LENGTH) {
        throw new Unreadable('The placeholders in this value expand too far. Write fewer of them.');
      }
      const [name, fallback] = this.expand(text.slice(start + 2, end), within, place, budget).split(/:([^]*)/);
      if (within.includes(name)) throw new Unreadable(`The placeholder \${${name}} is defined by itself.`);
      const defined = this.isOverridden(name) ? undefined : this.placeholders.get(name);
      expanded += text.slice(position, start);
      expanded +=
        defined === undefined
          ? this.supplied(name, fallback, place)
          : this.expand(defined, [...within, name], place, budget);
      position = end + 1;
    }
    return expanded + text.slice(position);
  }

  private isOverridden(name: string): boolean {
    return Object.hasOwn(this.reading.scope?.overrides ?? {}, name);
  }

  /** A placeholder that no file defines is given by `--set`, by the system, or as a job parameter. */
  private supplied(name: string, fallback: string | undefined, place: Place): string {
    const { reading } = this;
    let value: Value;
    if (this.isOverridden(name)) value = literal(reading.scope!.overrides[name]);
    else if (SYSTEM_PROPERTY.test(name)) value = reading.systemProperty(name);
    else if (fallback?.includes('#{')) return fallback;
    else if (fallback !== undefined) value = withFallback(this.parameter(name), this.fill(fallback));
    else {
      value = this.parameter(name);
      reading.see(value, { required: true });
      const problem = `No properties file defines \${${name}}`;
      if (value === NULL) throw new Unreadable(`${problem}. Give it as the parameter ${name}=...`);
      if (value.open) reading.warn('open-placeholder', `${problem}, so it must be given as a parameter.`, place);
    }
    return `${HOLE}${this.holes.push(value) - 1}${HOLE}`;
  }
}
