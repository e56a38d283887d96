import { type Place, StepwellError, located } from '../errors.ts';
import { didYouMean } from '../suggestion.ts';
import type { Problem } from './definition.ts';
import type { ArtifactRef, Properties, Scope } from './model.ts';
import { OPEN, type Value, entryOf } from './value.ts';

export const MAX_PARTITIONS = 10_000;
const MAX_SUBSTITUTED = 2 ** 26;
const MAX_SUGGESTIONS = 100;
const MENTION_COST = 256;

/** The parts that only a Spring job has. A `bean` is one that is only handed to other beans. */
export type BeanRole =
  | 'bean'
  | 'stream'
  | 'partitioner'
  | 'skip-policy'
  | 'job-validator'
  | 'incrementer'
  | 'parameters-extractor'
  | 'item-validator'
  | 'classifier'
  | 'line-mapper'
  | 'line-tokenizer'
  | 'field-set-mapper'
  | 'line-callback'
  | 'line-aggregator'
  | 'field-extractor'
  | 'header-callback'
  | 'footer-callback';

export type ArtifactRole =
  | 'reader'
  | 'processor'
  | 'writer'
  | 'batchlet'
  | 'tasklet'
  | 'decider'
  | 'mapper'
  | 'collector'
  | 'analyzer'
  | 'reducer'
  | 'checkpoint-algorithm'
  | 'job-listener'
  | 'step-listener'
  | BeanRole;

export interface PropertyValue {
  value: Value;
  place: Place;
}

export interface SeenArtifact {
  ref: Value;
  role: ArtifactRole;
  properties: ReadonlyMap<string, PropertyValue>;
  place: Place;
  /** Sentences to add if it turns out to be missing. */
  advice?(): string;
}

/** A value that holds parameters, and what the job does with it. */
export interface SeenValue {
  value: Value;
  type: 'text' | 'number' | 'boolean' | 'choice';
  choices?: readonly string[];
  required: boolean;
}

/** An attribute that is being read: `label` names it in messages. */
export interface Field {
  label: string;
  value: Value;
  place: Place;
}

/**
 * One pass over a definition, with all that it finds. Resolving, validating and listing parameters are the same pass;
 * without a scope, whatever a launch would supply stays open.
 */
export class Reading {
  readonly problems: Problem[] = [];
  readonly artifacts: SeenArtifact[] = [];
  readonly values: SeenValue[] = [];
  private spent = 0;
  private suggestions = 0;

  constructor(
    readonly scope: Scope | null,
    /** The system properties that are the same for every run, for a pass without a scope. */
    private readonly fixedProperties: Properties = {},
  ) {}

  error(code: string, message: string, { file, line = 1 }: Place): void {
    this.problems.push({ severity: 'error', code, line, message, file });
  }

  warn(code: string, message: string, { file, line = 1 }: Place): void {
    this.problems.push({ severity: 'warning', code, line, message, file });
  }

  /** Throws one error that lists all that were found. */
  assertValid(): void {
    const errors = inOrder(this.problems).filter(({ severity }) => severity === 'error');
    if (errors.length === 0) return;
    const [{ message, file, line }, ...others] = errors;
    const rest = others.map((other) => located(other.message, other.file === file ? { line: other.line } : other));
    throw new StepwellError('invalid-job', [message, ...rest].join('\n'), { place: { file, line } });
  }

  /** ` Did you mean...?`, for the first so many mistakes: each search takes as long as the job has names. */
  suggest(name: string, known: () => Iterable<string>): string {
    return this.suggestions++ < MAX_SUGGESTIONS ? didYouMean(name, [...known()]) : '';
  }

  checkOverrides(known: readonly string[], place: Place): void {
    for (const name of Object.keys(this.scope?.overrides ?? {}).filter((given) => !known.includes(given))) {
      this.error('unknown-property', `The job has no property "${name}" to set.${didYouMean(name, known)}`, place);
    }
  }

  parameter(name: string): Value {
    if (this.scope) return entryOf(this.scope.parameters, name);
    return { ...OPEN, mentions: [{ parameter: name, whole: true, optional: false }] };
  }

  systemProperty(name: string): Value {
    if (this.scope) return entryOf(this.scope.systemProperties, name);
    return Object.hasOwn(this.fixedProperties, name) ? entryOf(this.fixedProperties, name) : OPEN;
  }

  /** Gives a substituted value back, unless the job's values have together grown past their limit. */
  afford(make: () => Value, place: Place): Value {
    if (this.spent > MAX_SUBSTITUTED) return OPEN;
    const value = make();
    this.spent += value.text.length + MENTION_COST * value.mentions.length;
    if (this.spent > MAX_SUBSTITUTED)
      this.error(
        'too-large',
        "The job's values are too large once substituted. Build fewer of them from each other.",
        place,
      );
    this.see(value);
    return value;
  }

  see(value: Value, use: Partial<Omit<SeenValue, 'value'>> = {}): void {
    if (value.mentions.length > 0) this.values.push({ value, type: 'text', required: false, ...use });
  }

  artifact(seen: SeenArtifact): ArtifactRef {
    this.artifacts.push(seen);
    return { ref: seen.ref.text.trim(), properties: filled(seen.properties), place: seen.place };
  }

  /** A value that may not come out empty. */
  required({ label, value, place }: Field): Value {
    const empty = value.text.trim() === '';
    this.see(value, { required: empty });
    if (empty && !value.open) this.error('empty-value', `${label} is empty. Give it a value.`, place);
    return value;
  }

  integer({ label, value, place }: Field, least = 0, most = Number.MAX_SAFE_INTEGER): number | undefined {
    this.see(value, { type: 'number' });
    const text = value.text.trim();
    if (text === '') return undefined;
    const number = /^[+-]?\d+$/.test(text) ? Number(text) : NaN;
    if (number >= least && number <= most) return number;
    const range = number > most ? `from ${least} to ${most}` : `of ${least} or more`;
    if (!value.open) this.error('bad-value', `${label} is "${text}". It must be a whole number ${range}.`, place);
    return undefined;
  }

  boolean(field: Field): boolean | undefined {
    this.see(field.value, { type: 'boolean' });
    const chosen = this.oneOf(field, ['true', 'false']);
    return chosen && chosen === 'true';
  }

  choice<Choice extends string>(field: Field, choices: readonly Choice[]): Choice | undefined {
    this.see(field.value, { type: 'choice', choices });
    return this.oneOf(field, choices);
  }

  private oneOf<Choice extends string>({ label, value, place }: Field, choices: readonly Choice[]): Choice | undefined {
    const text = value.text.trim();
    const chosen = choices.find((choice) => choice.toLowerCase() === text.toLowerCase());
    if (!chosen && text !== '' && !value.open) {
      this.error('bad-value', `${label} is "${text}". It must be ${choices.join(' or ')}.`, place);
    }
    return chosen;
  }
}

/** Without the properties that came out empty (rule S8). */
export function filled(properties: ReadonlyMap<string, PropertyValue>): Properties {
  return Object.fromEntries(
    [...properties].filter(([, { value }]) => value.text !== '').map(([name, { value }]) => [name, value.text]),
  );
}

/** By file and line, each once. */
export function inOrder(problems: readonly Problem[]): Problem[] {
  const distinct = new Map(problems.map((problem) => [located(problem.message, problem), problem]));
  return [...distinct.values()].sort((a, b) => (a.file ?? '').localeCompare(b.file ?? '') || a.line - b.line);
}
