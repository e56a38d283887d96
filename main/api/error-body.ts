import { explainFileError, messageOf, StepwellError } from '../../engine/errors.ts';

export interface ErrorBody {
  error: { code: string; message: string };
}

export function errorBody(thrown: unknown): ErrorBody {
  const error = explainFileError(thrown);
  return { error: { code: error instanceof StepwellError ? error.code : 'internal', message: messageOf(error) } };
}

/** The HTTP status of a Refusal. */
export const REFUSED = 409;
