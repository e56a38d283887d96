import { transform } from 'sucrase';
import { parse } from 'sucrase/dist/esm/parser/index.js';
import { located } from '../errors.ts';

/** Sucrase drops a namespace without a word, and leaves a decorator for Node to choke on. */
function refuseUnsupported(source: string, file: string): void {
  const { tokens } = parse(source, false, true, false);
  const textOf = (index: number): string => (tokens[index] ? source.slice(tokens[index].start, tokens[index].end) : '');
  tokens.forEach(({ start, isType }, index) => {
    const text = textOf(index);
    const opensBlock = textOf(index + 2) === '{' || textOf(index + 2) === '.';
    const isNamespace = isType && /^(namespace|module)$/.test(text) && opensBlock && textOf(index - 1) !== 'declare';
    const isDecorator = text === '@';
    if (!isNamespace && !(isDecorator && /^@[\w$]/.test(source.slice(start, start + 2)))) return;
    const message = isNamespace
      ? 'Namespaces are not supported in artifacts. Export the members from a module of their own.'
      : 'Decorators are not supported in artifacts. Take what you need from the context that the constructor is given.';
    throw new SyntaxError(located(message, { file, line: source.slice(0, start).split('\n').length }));
  });
}

/** JavaScript with every statement on its original line, so that errors point at the user's own source. */
export function stripTypes(source: string, file: string): string {
  try {
    refuseUnsupported(source, file);
    return transform(source, { transforms: ['typescript'], disableESTransforms: true }).code;
  } catch (error) {
    const { loc, message } = error as { loc?: { line: number }; message: string };
    throw loc ? new SyntaxError(located(message.replace(/ \(\d+:\d+\)$/, ''), { file, line: loc.line })) : error;
  }
}
