import type { JobDefinition } from '../../definition/definition.ts';
import type { Properties, Scope } from '../../definition/model.ts';
import { readJob } from '../../definition/resolve.ts';
import { DataError, StepwellError, messageOf } from '../../errors.ts';
import type { BuiltInContext } from '../built-in.ts';
import { BeanFactory } from './bean-factory.ts';
import type { JobParametersIncrementer, JobParametersValidator } from './interfaces.ts';

/** What a launch asks of a job's validator or incrementer. Plain JSON, like its answer. */
export interface Question {
  definition: JobDefinition;
  scope: Scope;
  bean: 'validator' | 'incrementer';
  parameters: Properties;
}

export type Answer = { parameters: Record<string, string | number> } | { code: string; message: string };

export async function consult({ definition, scope, bean, parameters }: Question): Promise<Answer> {
  // There is no execution yet, so a bean has little more than its own properties.
  const context = { job: { jobName: definition.name, parameters }, log: console, signal: new AbortController().signal };
  const factory = new BeanFactory({
    home: definition.home,
    caches: { job: new Map(), step: new Map() },
    contextFor: (properties) => ({ ...context, properties }) as unknown as BuiltInContext,
  });
  try {
    const { instance } = await factory.create(readJob(definition, scope).job[bean]!, bean);
    if (bean === 'incrementer')
      return { parameters: { ...(await (instance as JobParametersIncrementer).getNext(parameters)) } };
    await (instance as JobParametersValidator).validate(parameters);
    return { parameters };
  } catch (error) {
    const isOurs = error instanceof StepwellError && !(error instanceof DataError);
    return { code: isOurs ? error.code : 'bad-parameter', message: messageOf(error) };
  }
}
