// Small builders of JSL over the artifacts in ./artifacts.

const escaped = (value) => String(value).replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;');

export function tag(name, attributes = {}, ...children) {
  const given = Object.entries(attributes).filter(([, value]) => value !== undefined);
  return `<${name}${given.map(([key, value]) => ` ${key}="${escaped(value)}"`).join('')}>${children.join('')}</${name}>`;
}

export function properties(values, attributes = {}) {
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  return tag('properties', attributes, ...given.map(([name, value]) => tag('property', { name, value })));
}

export const parameter = (name) => `#{jobParameters['${name}']}`;
export const planned = (name) => `#{partitionPlan['${name}']}`;

/** An artifact whose methods have these bodies. Their arguments are `a` and `b`. */
export const script = (role, methods) => tag(role, { ref: 'Script' }, properties(methods));

const part = (role, name, values) => tag(role, { ref: `./artifacts/Script.js#${name}` }, properties(values));
export const numbers = (last, more = {}) => part('reader', 'Numbers', { last, ...more });
export const processor = (values = {}) => part('processor', 'Processor', values);
export const writer = (values = {}) => part('writer', 'Writer', values);
export const spy = (events, name) => part('listener', 'Spy', { events, name });
export const listeners = (...all) => tag('listeners', {}, ...all);

export const batchlet = (process = '', more = {}) =>
  script('batchlet', { process: `trace(context.step.stepName); ${process}`, ...more });

/** `step('a>b')` is step a with next="b". */
function routed(name, head, children, more = {}) {
  const [path, attributes] = [head].flat();
  const [id, next] = path.split('>');
  return tag(name, { id, next, ...more, ...attributes }, ...children);
}

/** A step with no body gets a batchlet that traces the step's name. */
export const step = (head, ...children) =>
  routed('step', head, /<(batchlet|chunk)/.test(children.join('')) ? children : [batchlet(), ...children]);
export const flow = (head, ...children) => routed('flow', head, children);
export const split = (head, ...flows) => routed('split', head, flows);
export const decision = (head, decide, ...children) =>
  routed('decision', head, [properties({ decide }), ...children], { ref: 'Script' });

export const chunk = (attributes, ...children) => tag('chunk', attributes, ...children);
export const next = (on, to) => tag('next', { on, to });
export const end = (on, exitStatus) => tag('end', { on, 'exit-status': exitStatus });
export const fail = (on, exitStatus) => tag('fail', { on, 'exit-status': exitStatus });
export const stop = (on, exitStatus, restart) => tag('stop', { on, 'exit-status': exitStatus, restart });

/** `classes('skippable', 'Bad -Worse')` includes Bad and excludes Worse. */
export function classes(list, names) {
  const entry = (name) => tag(name.startsWith('-') ? 'exclude' : 'include', { class: name.replace(/^-/, '') });
  return tag(`${list}-exception-classes`, {}, ...names.split(' ').map(entry));
}

export const partition = (...children) => tag('partition', {}, ...children);
export const plan = (each, threads) =>
  tag(
    'plan',
    { partitions: each.length, threads },
    ...each.map((values, index) => properties(values, { partition: index })),
  );
