import type { Place } from '../../errors.ts';
import { didYouMean } from '../../suggestion.ts';
import type { XmlElement } from '../definition.ts';
import { childrenOf } from '../grammar.ts';
import type { Properties } from '../model.ts';
import type { Field, PropertyValue, Reading } from '../reading.ts';
import { EMPTY, MAX_VALUE_LENGTH, OPEN, type Value, entryOf, joined, literal, withFallback } from '../value.ts';

const OPERATORS = ['jobParameters', 'jobProperties', 'systemProperties', 'partitionPlan'];
const MAX_NESTED_DEFAULTS = 20;

/** The place in a job from which values are substituted: it sees the properties declared before and around it. */
export class Substitution {
  readonly properties = new Map<string, PropertyValue>();

  constructor(
    readonly reading: Reading,
    /** Null in a partitioned step until a partition begins. */
    private readonly partitionPlan: Properties | null = {},
    private readonly outer?: Substitution,
  ) {}

  /** The same place, for another pass or another partition. */
  with(reading: Reading, partitionPlan: Properties | null): Substitution {
    return new Substitution(reading, partitionPlan, this);
  }

  /** Reads a `<properties>` list, and gives the place that sees it (rule S4). */
  inside(list: XmlElement | undefined, overrides: Properties = {}): Substitution {
    const inner = this.with(this.reading, this.partitionPlan);
    for (const property of childrenOf(list, 'property')) {
      const name = inner.text(property, 'name');
      const value = Object.hasOwn(overrides, name) ? literal(overrides[name]) : inner.field(property, 'value').value;
      if (name !== '') inner.properties.set(name, { value, place: property.place });
    }
    return inner;
  }

  field({ name, attributes, place }: XmlElement, attribute: string): Field {
    const template = attributes[attribute] ?? '';
    const value = template.includes('#{')
      ? this.reading.afford(() => this.substitute(template, place), place)
      : literal(template);
    return { label: `"${attribute}" of <${name}>`, value, place };
  }

  text(element: XmlElement, attribute: string): string {
    return this.field(element, attribute).value.text;
  }

  /** An attribute that may not come out empty. If it is absent, the grammar has said so. */
  required(element: XmlElement, attribute: string): Value {
    return Object.hasOwn(element.attributes, attribute) ? this.reading.required(this.field(element, attribute)) : OPEN;
  }

  private property(name: string): Value {
    return this.properties.get(name)?.value ?? this.outer?.property(name) ?? EMPTY;
  }

  private lookUp(operator: string, name: string): Value {
    if (operator === 'jobParameters') return this.reading.parameter(name);
    if (operator === 'jobProperties') return this.property(name);
    if (operator === 'systemProperties') return this.reading.systemProperty(name);
    return this.partitionPlan ? entryOf(this.partitionPlan, name) : OPEN;
  }

  /** Rules S1 to S3. What is put in is never scanned again. */
  private substitute(template: string, place: Place): Value {
    const tokens = /#\{\s*([a-z]\w*)(?:\s*\[\s*(?:'([^']*)'|"([^"]*)")\s*\]\s*\}(\?:)?)?|;/gi;
    const fail = (message: string): Value => {
      this.reading.error('bad-expression', message, place);
      return OPEN;
    };
    // One list of parts for the value, and one more for each default that is still open.
    const levels: { subject: Value; parts: Value[] }[] = [{ subject: EMPTY, parts: [] }];
    let position = 0;
    let length = 0;
    for (const token of template.matchAll(tokens)) {
      const [found, operator, single, double, hasDefault] = token;
      if (found === ';' && levels.length === 1) continue;
      const { subject, parts } = levels[levels.length - 1];
      parts.push(literal(template.slice(position, token.index)));
      position = token.index + found.length;
      if (found === ';') {
        levels.pop();
        levels[levels.length - 1].parts.push(withFallback(subject, joined(parts)));
        continue;
      }
      if (!OPERATORS.includes(operator)) {
        const hint = didYouMean(operator, OPERATORS) || ` Use ${OPERATORS.join(', ')}.`;
        return fail(`"${operator}" cannot be substituted.${hint}`);
      }
      const name = single ?? double;
      if (name === undefined) return fail(`This expression is incomplete. Write it as #{${operator}['name']}.`);
      const value = this.lookUp(operator, name);
      length += value.text.length + value.mentions.length;
      if (length > MAX_VALUE_LENGTH) return fail(`This value grows past ${MAX_VALUE_LENGTH} characters. Shorten it.`);
      if (hasDefault) levels.push({ subject: value, parts: [] });
      else parts.push(value);
      if (levels.length > MAX_NESTED_DEFAULTS + 1) return fail(`Defaults are nested over ${MAX_NESTED_DEFAULTS} deep.`);
    }
    if (levels.length > 1) return fail('A default after "?:" must end with a semicolon, as in ?:10;');
    return joined([...levels[0].parts, literal(template.slice(position))]);
  }
}
