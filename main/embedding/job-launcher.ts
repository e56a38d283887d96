import type { ExecutionView } from '../../engine/operator/views.ts';
import { Embedded, type Exceptions } from './embedded.ts';
import {
  JobExecutionAlreadyRunningException,
  JobInstanceAlreadyCompleteException,
  JobParametersInvalidException,
  JobRestartException,
  NoSuchJobException,
} from './exceptions.ts';
import { parameterTexts } from './parameters.ts';

type Value = string | number | bigint | boolean | Date;

/** The type follows from the value unless a Java class is named. A parameter identifies unless it says otherwise. */
export type JobParameters = Record<string, Value | { value: Value; type?: string; identifying?: boolean }>;

const EXCEPTIONS: Exceptions = {
  'already-running': JobExecutionAlreadyRunningException,
  'already-processed': JobInstanceAlreadyCompleteException,
  'not-restartable': JobRestartException,
  'cannot-resume': JobRestartException,
  'file-changed': JobRestartException,
  'missing-parameter': JobParametersInvalidException,
  'bad-parameter': JobParametersInvalidException,
  'no-such-job': NoSuchJobException,
};

function javaTypeOf(value: Value): string {
  if (value instanceof Date) return 'java.util.Date';
  if (typeof value === 'bigint' || Number.isSafeInteger(value)) return 'java.lang.Long';
  return { number: 'java.lang.Double', boolean: 'java.lang.Boolean' }[typeof value as string] ?? 'java.lang.String';
}

/** As it would be typed on the command line. */
function written(parameter: JobParameters[string], name: string): string {
  if (typeof parameter === 'string') return parameter;
  const full = typeof parameter === 'object' && 'value' in parameter ? parameter : { value: parameter };
  const { value, type = javaTypeOf(value), identifying } = full;
  if (value instanceof Date && Number.isNaN(value.getTime())) {
    throw new JobParametersInvalidException('bad-parameter', `The parameter "${name}" is an invalid Date.`);
  }
  return [value instanceof Date ? value.toISOString() : value, type, identifying ?? []].flat().join();
}

/** Spring Batch's JobLauncher: the same identifying parameters restart an unfinished instance, or are refused. */
export class JobLauncher extends Embedded {
  /** Resolves when the execution has ended. A job that fails does not reject: look at `status`. */
  async run(job: string, parameters: JobParameters = {}): Promise<ExecutionView> {
    return this.waitFor((await this.start(job, parameters)).executionId);
  }

  /** As `run`, but resolves as soon as the execution is stored. */
  async start(job: string, parameters: JobParameters = {}): Promise<ExecutionView> {
    return this.call('launch', { job, parameters: parameterTexts(parameters, written), rules: 'spring' }, EXCEPTIONS);
  }
}
