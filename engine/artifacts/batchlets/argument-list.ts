import { StepwellError } from '../../errors.ts';

/** Fixed text, or a job parameter whose value goes in once the list has been split. */
export type ArgumentPart = string | { parameter: string };

// A backslash is an ordinary character, so that Windows paths need no care.
const ARGUMENT = /(?:'[^']*'|"[^"]*"|[^\s'"]+)+|\S/g;
const PIECE = /'([^']*)'|"([^"]*)"|([^'"]+)/g;
const SHELL_OPERATOR = /^(?:[|&;<]|\|\||&&|\d?>>?|2>&1)$/;

function withParameters(text: string): ArgumentPart[] {
  return text
    .split(/\$(\$|[\p{L}_][\p{L}\p{N}_]*)/u)
    .map((part, index) => (index % 2 === 0 || part === '$' ? part : { parameter: part }));
}

/** Splits at spaces outside quotes. `$name` is a parameter, except between single quotes, and `$$` is a dollar sign. */
export function splitArguments(text: string): ArgumentPart[][] {
  return (text.match(ARGUMENT) ?? []).map((argument) => {
    if (argument === '"' || argument === "'") {
      throw new StepwellError('bad-property', `A quote (${argument}) is never closed.`);
    }
    if (SHELL_OPERATOR.test(argument)) {
      throw new StepwellError(
        'bad-property',
        `There is no shell to act on ${argument}. Put such a line in a script and run that, or quote it to pass it on.`,
      );
    }
    return [...argument.matchAll(PIECE)].flatMap(
      ([, literal, quoted, bare]) => literal ?? withParameters(quoted ?? bare),
    );
  });
}

/** The `check` of the `arguments` property. */
export function argumentsProblem(text: string): string | undefined {
  try {
    splitArguments(text);
    return undefined;
  } catch (error) {
    return (error as Error).message;
  }
}
