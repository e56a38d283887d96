import { StepwellError } from '../errors.ts';
import { didYouMean } from '../suggestion.ts';

/** The value that `$name` stands for in a query or an argument list. */
export function parameterValue(parameters: Readonly<Record<string, string>>, name: string): string {
  if (Object.hasOwn(parameters, name)) return parameters[name];
  const hint = didYouMean(name, Object.keys(parameters)) || ` Give it when you run the job, as ${name}=...`;
  throw new StepwellError('missing-parameter', `$${name} needs the job parameter "${name}", which is not set.${hint}`);
}
