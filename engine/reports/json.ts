import type { Report } from './model.ts';

const MOMENTS = new Set(['time', 'startTime', 'endTime', 'madeTime']);

function readable(key: string, value: unknown): unknown {
  return MOMENTS.has(key) && typeof value === 'number' ? new Date(value).toISOString() : value;
}

/** The model as one document. Its long list comes last, an item a line, and is never held as text. */
export async function* asJson(report: Report): AsyncGenerator<string> {
  const [name, items] = report.kind === 'run' ? ['rejects', report.rejects()] : ['executions', report.executions];
  yield `${JSON.stringify({ ...report, [name]: undefined }, readable, 2).slice(0, -2)},\n  "${name}": [`;
  const replacer = report.kind === 'list' ? readable : undefined;
  let separator = '';
  for await (const item of items) {
    yield `${separator}\n    ${JSON.stringify(item, replacer)}`;
    separator = ',';
  }
  yield '\n  ]\n}\n';
}
