import type { PropertyDeclarations } from '../../declaration.ts';

/** A property's `check`, from the function that reads its value. */
export function checkedBy(parse: (value: string) => unknown): (value: string) => string | undefined {
  return (value) => {
    try {
      parse(value);
      return undefined;
    } catch (error) {
      return (error as Error).message;
    }
  };
}

export const lineFilterProperties = {
  skipLines: { type: 'integer', default: 0, description: 'How many lines to pass over at the top of each file.' },
  comment: {
    type: 'text',
    description: 'Lines that start with this text, such as `#`, are passed over.',
  },
} as const satisfies PropertyDeclarations;

export const LINE_ENDS = { lf: '\n', crlf: '\r\n' };

export const lineEndProperty = {
  lineEnd: { type: 'choice', choices: ['lf', 'crlf'], default: 'lf', description: 'What ends each line.' },
} as const satisfies PropertyDeclarations;
