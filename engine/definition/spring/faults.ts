import type { XmlElement } from '../definition.ts';
import type { Chunk, ExceptionClasses } from '../model.ts';
import { type Given, type GivenBean, isOpen, plainOf, stockOf } from './given.ts';
import type { StepSettings } from './step-settings.ts';
import type { Wiring } from './wiring.ts';

/** What the built-ins throw where Spring would throw one of these. In JavaScript every error is unchecked. */
const COUNTERPARTS: [RegExp, string][] = [
  [/^(org\.springframework\.batch\..*\.)?(FlatFileParse|Parse|ItemReader)Exception$/, 'ParseError'],
  [/^(org\.springframework\.batch\..*\.)?ValidationException$/, 'ValidationError'],
  [/^(java\.lang\.)?(NumberFormat|IllegalArgument)Exception$/, 'ConversionError'],
  [/^(java\.lang\.)?RuntimeException$/, 'Error'],
];

const NONE: ExceptionClasses = { include: [], exclude: [] };
const ALL: ExceptionClasses = { include: ['Exception'], exclude: [] };

function withCounterparts(names: string[]): string[] {
  return names.flatMap((name) => [
    name,
    ...COUNTERPARTS.filter(([pattern]) => pattern.test(name)).map(([, ours]) => ours),
  ]);
}

export function classesIn(entries: XmlElement[], wiring: Wiring): ExceptionClasses {
  const named = (kind: string): string[] =>
    entries.filter(({ name }) => name === kind).map((entry) => wiring.field(entry, 'class').value.text.trim());
  return { include: withCounterparts(named('include')), exclude: withCounterparts(named('exclude')) };
}

/** From a map of classes to true or false. */
function classesOf(map: Given | undefined, otherwise: ExceptionClasses): ExceptionClasses {
  if (map?.kind !== 'map') return otherwise;
  const named = (wanted: boolean): string[] =>
    Object.keys(map.entries).filter((name) => (String(plainOf(map.entries[name])).trim() === 'true') === wanted);
  return { include: withCounterparts(named(true)), exclude: withCounterparts(named(false)) };
}

export function numberIn(given: Given | undefined, otherwise: number): number {
  return (given && !isOpen(given) ? (plainOf(given) as number | null) : null) ?? otherwise;
}

/** Rule G13: a limit and its classes require each other. A limit that is bound late may come out as none. */
function limited(kind: 'skip' | 'retry', settings: StepSettings, wiring: Wiring): [number, ExceptionClasses] {
  const { reading } = wiring;
  const list = `${kind === 'skip' ? 'skippable' : 'retryable'}-exception-classes`;
  const classes = classesIn(settings.list(list), wiring);
  const holder = settings.holder(`chunk ${kind}-limit`);
  const limit = (holder && reading.integer(wiring.field(holder, `${kind}-limit`, 'step'))) ?? 0;
  const isLate = /[#$]\{/.test(holder?.attributes[`${kind}-limit`] ?? '');
  const listed = settings.list(list).length > 0;
  if (listed && limit === 0 && !isLate) {
    reading.error('missing-attribute', `<${list}> needs a "${kind}-limit" above 0 on <chunk>.`, settings.body.place);
  }
  if (!listed && (limit > 0 || isLate)) {
    reading.error('missing-element', `"${kind}-limit" needs <${list}> in <chunk>.`, settings.body.place);
  }
  return [limit, classes];
}

export function skipping(
  policy: GivenBean | undefined,
  settings: StepSettings,
  wiring: Wiring,
): Pick<Chunk, 'skipLimit' | 'skippable' | 'skipPolicy'> {
  if (!policy) {
    const [skipLimit, skippable] = limited('skip', settings, wiring);
    return { skipLimit, skippable };
  }
  if (settings.holder('chunk skip-limit') || settings.list('skippable-exception-classes').length > 0) {
    const message = 'The skip policy decides, so "skip-limit" and the skippable classes have no effect.';
    wiring.reading.warn('no-effect', message, settings.body.place);
  }
  const { values } = policy;
  switch (stockOf(policy)) {
    case undefined:
      return { skipLimit: Infinity, skippable: ALL, skipPolicy: policy.artifact };
    case 'AlwaysSkipItemSkipPolicy':
      return { skipLimit: Infinity, skippable: ALL };
    default:
      return { skipLimit: numberIn(values.skipLimit, 0), skippable: classesOf(values.skippableExceptionMap, NONE) };
  }
}

export function retrying(
  policy: GivenBean | undefined,
  settings: StepSettings,
  wiring: Wiring,
): Pick<Chunk, 'retryLimit' | 'retryable'> {
  if (!policy) {
    const [retryLimit, retryable] = limited('retry', settings, wiring);
    return { retryLimit, retryable };
  }
  const { values, place } = policy;
  const stock = stockOf(policy);
  if (stock === 'SimpleRetryPolicy') {
    return { retryLimit: numberIn(values.maxAttempts, 3), retryable: classesOf(values.retryableExceptions, ALL) };
  }
  if (stock && stock !== 'NeverRetryPolicy')
    wiring.reading.error('wrong-role', `${stock} is not a retry policy.`, place);
  return { retryLimit: 0, retryable: NONE };
}
