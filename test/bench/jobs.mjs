const escaped = (text) => String(text).replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;');

export function artifact(role, ref, properties = {}) {
  const list = Object.entries(properties).map(
    ([name, value]) => `<property name="${name}" value="${escaped(value)}"/>`,
  );
  return `<${role} ref="${ref}"><properties>${list.join('')}</properties></${role}>`;
}

export const INPUT = "#{jobParameters['input']}";
const OUTPUT = "#{jobParameters['output']}";

export const reader = (ref, more) => artifact('reader', ref, { path: INPUT, ...more });
export const writer = (ref, more) => artifact('writer', ref, { path: OUTPUT, ...more });
export const transform = (properties) => artifact('processor', 'transform', properties);
export const mapper = (ref, properties) => `<partition>${artifact('mapper', ref, properties)}</partition>`;
export const job = (...elements) => `<job id="bench">${elements.join('\n')}</job>`;

export const PRICED = 'order_id, date, customer, country, round(qty * price, 2) as total';
export const PRICED_COLUMNS = ['order_id', 'date', 'customer', 'country', 'total'];
export const ORDERS = transform({ where: "status != 'cancelled'", select: PRICED });

/** One chunk step at JSL's default of ten items a chunk, with bad rows set aside. */
export function chunkJob({ from = reader('csvReader'), process = '', to = writer('csvWriter'), partition = '' }) {
  const skips = '<skippable-exception-classes><include class="DataError"/></skippable-exception-classes>';
  return job(`<step id="work"><chunk>${from}${process}${to}${skips}</chunk>${partition}</step>`);
}
