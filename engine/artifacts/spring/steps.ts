import { LISTENER_METHODS } from '../../definition/spring/grammar.ts';
import { Refusal, StepwellError } from '../../errors.ts';
import { matches } from '../../wildcards.ts';
import type { BuiltInContext } from '../built-in.ts';
import type { Batchlet, StepListener } from '../interfaces.ts';
import type {
  JobParametersExtractor,
  JobParametersIncrementer,
  JobParametersValidator,
  Partitioner,
} from './interfaces.ts';
import { methodOf } from './items.ts';

// Spring's listeners, and its other beans that serve a step or a launch.

export class ExecutionContextPromotionListener implements StepListener {
  constructor(
    private readonly values: { keys: string[]; statuses?: string[]; strict?: boolean },
    private readonly context: BuiltInContext,
  ) {}

  afterStep(): void {
    const { keys, statuses = ['COMPLETED'], strict } = this.values;
    const { step, job } = this.context;
    if (!statuses.some((pattern) => matches(pattern, step.exitStatus ?? step.batchStatus))) return;
    for (const key of keys) {
      if (step.executionContext.has(key)) job.executionContext.set(key, step.executionContext.get(key));
      else if (strict)
        throw new StepwellError('missing-key', `The step's execution context has no "${key}" to promote.`);
    }
  }
}

export class JobParameterExecutionContextCopyListener implements StepListener {
  constructor(
    private readonly values: { keys?: string[] },
    private readonly context: BuiltInContext,
  ) {}

  beforeStep(): void {
    const { step, job } = this.context;
    for (const key of this.values.keys ?? Object.keys(job.parameters)) {
      if (!step.executionContext.has(key) && Object.hasOwn(job.parameters, key))
        step.executionContext.set(key, job.parameters[key]);
    }
  }
}

export class NoWorkFoundStepExecutionListener implements StepListener {
  constructor(
    _: unknown,
    private readonly context: BuiltInContext,
  ) {}

  afterStep(): string | null {
    return this.context.step.metrics.read === 0 ? 'FAILED' : null;
  }
}

/** A listener whose methods go by other names. Those that it has under the usual ones count too. */
export class StepListenerFactoryBean {
  constructor({
    delegate,
    metaDataMap = {},
  }: {
    delegate: Record<string, unknown>;
    metaDataMap?: Record<string, string>;
  }) {
    for (const [attribute, event] of Object.entries(LISTENER_METHODS)) {
      const name = metaDataMap[attribute] ?? (event in delegate ? event : undefined);
      if (name) Reflect.set(this, event, methodOf(delegate, name));
    }
  }
}

export { StepListenerFactoryBean as JobListenerFactoryBean };

export class SimplePartitioner implements Partitioner {
  partition(gridSize: number): Record<string, Record<string, unknown>> {
    return Object.fromEntries(Array.from({ length: gridSize }, (_, index) => [`partition${index}`, {}]));
  }
}

export class DefaultJobParametersExtractor implements JobParametersExtractor {
  constructor(
    private readonly values: { keys?: string[]; useAllParentParameters?: boolean },
    private readonly context: BuiltInContext,
  ) {}

  getJobParameters(): Record<string, string> {
    const { keys = [], useAllParentParameters = true } = this.values;
    const { step, job } = this.context;
    const named = keys
      .map((key) => [key, step.executionContext.get(key) ?? job.parameters[key]])
      .filter(([, value]) => value != null);
    return {
      ...(useAllParentParameters && job.parameters),
      ...Object.fromEntries(named.map(([key, value]) => [key, String(value)])),
    };
  }
}

/** Runs another job of the file, as an execution of its own. */
export class JobStep implements Batchlet {
  constructor(
    private readonly values: { job: string; jobParametersExtractor?: JobParametersExtractor },
    private readonly context: BuiltInContext,
  ) {}

  async process(): Promise<void> {
    const { job, jobParametersExtractor = new DefaultJobParametersExtractor({}, this.context) } = this.values;
    const { executionId, status, exitStatus } = await this.context.runJob(
      job,
      await jobParametersExtractor.getJobParameters(),
    );
    this.context.step.exitStatus = exitStatus;
    if (status === 'COMPLETED' || (status === 'STOPPED' && this.context.signal.aborted)) return;
    throw new StepwellError(
      'job-step',
      `The job "${job}" ended ${status}. See execution ${executionId}, then resume this job.`,
    );
  }
}

/** Like Spring's, it lets pass a parameter that neither list names. */
export class DefaultJobParametersValidator implements JobParametersValidator {
  constructor(private readonly values: { requiredKeys?: string[] }) {}

  validate(parameters: Record<string, string>): void {
    const missing = this.values.requiredKeys?.find((key) => !Object.hasOwn(parameters, key));
    if (missing)
      throw new Refusal('missing-parameter', `The job needs the parameter "${missing}". Give it as ${missing}=...`);
  }
}

export class CompositeJobParametersValidator implements JobParametersValidator {
  constructor(private readonly values: { validators: JobParametersValidator[] }) {}

  async validate(parameters: Record<string, string>): Promise<void> {
    for (const validator of this.values.validators) await validator.validate(parameters);
  }
}

export class RunIdIncrementer implements JobParametersIncrementer {
  constructor(private readonly values: { key?: string }) {}

  getNext(parameters: Record<string, string>): Record<string, string | number> {
    const { key = 'run.id' } = this.values;
    const last = Number(parameters[key] ?? 0);
    if (Number.isSafeInteger(last)) return { ...parameters, [key]: last + 1 };
    throw new Refusal('bad-parameter', `The last run's "${key}" was not a whole number. Give one, as in ${key}=1.`);
  }
}
