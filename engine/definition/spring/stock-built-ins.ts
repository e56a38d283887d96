import { findBuiltIn } from '../../artifacts/catalog.ts';
import { formatProblem } from '../../artifacts/spring/java-format.ts';
import { rangesProblem } from '../../artifacts/spring/ranges.ts';
import type { PropertyValue, Reading } from '../reading.ts';
import { type Given, type GivenBean, type GivenValue, givenText, isOpen, plainOf, stockOf } from './given.ts';

export interface AsBuiltIn {
  ref: string;
  properties: Map<string, PropertyValue>;
}

const itemsOf = (given: Given | undefined): GivenValue[] =>
  given?.kind === 'list' ? (given.items as GivenValue[]) : [];

function command({ values, place }: GivenBean): AsBuiltIn {
  const [program = givenText('', place), ...rest] = itemsOf(values.command);
  const properties = new Map<string, PropertyValue>([['program', program]]);
  rest.forEach((argument, index) => properties.set(`argument.${index + 1}`, argument));
  for (const variable of itemsOf(values.environmentParams).filter((item) => !isOpen(item))) {
    const [name, value = ''] = variable.value.text.split(/=([^]*)/);
    properties.set(`environment.${name}`, givenText(value, variable.place));
  }
  if (values.workingDirectory?.kind === 'value') properties.set('folder', values.workingDirectory);
  const millis = plainOf(values.timeout);
  if (typeof millis === 'number') properties.set('timeout', givenText(String(millis / 1000), values.timeout.place));
  return { ref: 'command', properties };
}

/** What is wrong with a property's value, for those whose type does not say it all. */
const CHECKS: Record<string, (value: never, bean: GivenBean) => string | undefined> = {
  'FixedLengthTokenizer.columns': (ranges: string[], { values }) => {
    const names = itemsOf(values.names);
    const differs = names.length > 0 && !names.some(isOpen) && names.length !== ranges.length;
    return (
      rangesProblem(ranges) ?? (differs ? `There are ${ranges.length} columns for ${names.length} names.` : undefined)
    );
  },
  'FormatterLineAggregator.format': formatProblem,
  'FormatterLineAggregator.locale': (locale: string) =>
    /^[a-z]{2,3}([_-][a-z]{2})?$/i.test(locale) ? undefined : 'Write a locale such as de_DE.',
  'DelimitedLineTokenizer.quoteCharacter': (quote: string) => (quote.length === 1 ? undefined : 'Give one character.'),
  'DelimitedLineTokenizer.delimiter': (delimiter: string) =>
    /["\r\n]/.test(delimiter) ? 'It cannot hold a quote or a line break.' : undefined,
  'FlatFileItemReader.recordSeparatorPolicy': (_, { values }) =>
    stockOf(values.recordSeparatorPolicy)?.endsWith('RecordSeparatorPolicy') ? undefined : 'This is no such policy.',
  'StaxEventItemWriter.marshaller': (_, { values }) =>
    stockOf(values.marshaller)?.endsWith('Marshaller') ? undefined : 'Use XStreamMarshaller or Jaxb2Marshaller.',
};

function check(bean: GivenBean, reading: Reading): void {
  for (const [name, value] of Object.entries(bean.values)) {
    const problem = isOpen(value) ? undefined : CHECKS[`${stockOf(bean)}.${name}`]?.(plainOf(value) as never, bean);
    if (problem) reading.error('bad-property', `"${name}" of ${stockOf(bean)}: ${problem}`, value.place);
  }
}

/** Checks a stock bean, and gives the built-in that does its work, if it is one that touches files or programs. */
export function builtInFor(bean: GivenBean, reading: Reading): AsBuiltIn | undefined {
  const { values, digest, place } = bean;
  const stock = stockOf(bean);
  check(bean, reading);
  if (stock === 'SystemCommandTasklet') return values.command && command(bean);
  const ref = `spring:${stock}`;
  const path = values.resource ?? values.resources;
  if (!findBuiltIn(ref) || path?.kind !== 'value') return undefined;
  const properties = new Map<string, PropertyValue>([
    ['path', path],
    ['layout', givenText(digest, place)],
  ]);
  return { ref, properties };
}
