import { fork } from 'node:child_process';
import { once } from 'node:events';
import type { Answer, Question } from '../artifacts/spring/consulting.ts';
import type { JobDefinition } from '../definition/definition.ts';
import { type ArtifactRef, withParts } from '../definition/model.ts';
import { readJob } from '../definition/resolve.ts';
import { Refusal } from '../errors.ts';
import { installedFile } from '../installation.ts';
import type { ExecutionRecord, JobParameter } from '../repository/records.ts';
import { isRunning } from '../runtime/executions.ts';
import { canResume } from './execution-view.ts';
import { valuesByName } from './parameter-values.ts';
import type { Intent, Prepared } from './preparation.ts';
import { STRING } from './typed-values.ts';

// A Spring job's validator and incrementer, which have their say before an execution is made (rules G2 and G3).

const GIVE_UP_AFTER_MS = 30_000;

/** The host never runs a job's code, so a user's bean is asked in a process of its own. */
async function askApart(question: Question, cwd: string): Promise<Answer> {
  const child = fork(installedFile('dist', 'node', 'consultant.cjs'), {
    cwd,
    execArgv: [],
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    timeout: GIVE_UP_AFTER_MS,
    killSignal: 'SIGKILL',
  });
  child.send(question, () => {});
  const silence: Answer = {
    code: 'bad-artifact',
    message: `The job's ${question.bean} ended, or took too long, without an answer.`,
  };
  const [answer] = await Promise.race([once(child, 'message'), once(child, 'close').then(() => [silence])]);
  child.kill('SIGKILL');
  return answer;
}

async function ask(bean: ArtifactRef, question: Question, folder: string): Promise<Record<string, string | number>> {
  const answer = withParts([bean]).every((part) => part.bean?.stock)
    ? await (await import('../artifacts/spring/consulting.ts')).consult(question)
    : await askApart(question, folder);
  if ('code' in answer) throw new Refusal(answer.code, answer.message);
  return answer.parameters;
}

export async function assertAccepted(
  definition: JobDefinition,
  { job, scope, workingFolder }: Prepared,
): Promise<void> {
  if (!job.validator) return;
  await ask(job.validator, { definition, scope, bean: 'validator', parameters: scope.parameters }, workingFolder);
}

export interface NextLaunch {
  /** The job's newest instance's latest attempt. */
  last(): ExecutionRecord | undefined;
  again: boolean;
  folder: string;
}

/** The launch with what the job's incrementer adds. Given nothing, it takes all its values from the last instance. */
export async function incremented(intent: Intent, { last: findLast, again, folder }: NextLaunch): Promise<Intent> {
  const { found, values, overrides, rules } = intent;
  const { definition } = found;
  const incrementer = definition.dialect === 'spring' && readJob(definition, null).job.incrementer;
  if (!incrementer) return intent;
  const last = findLast();
  const before = last?.parameters ?? [];
  const earlier = valuesByName(before);
  const scope = { parameters: earlier, overrides, systemProperties: {} };
  const next = await ask(incrementer, { definition, scope, bean: 'incrementer', parameters: earlier }, folder);
  const changed = Object.entries(next)
    .filter(([name, value]) => earlier[name] !== String(value))
    .map(([name, value]): JobParameter => ({
      name,
      value: String(value),
      type: Number.isInteger(value) ? 'java.lang.Long' : STRING,
      identifying: true,
    }));
  const isChanged = ({ name }: JobParameter): boolean => changed.some((parameter) => parameter.name === name);
  if (values.parameters.some(isChanged)) {
    // `run.id=3` means the run.id that the incrementer once gave, whose type is part of the instance's identity.
    const typed = values.parameters.map((given) => ({
      ...given,
      type: changed.find(({ name }) => name === given.name)?.type ?? given.type,
    }));
    return { ...intent, values: { ...values, parameters: typed } };
  }

  const others = before.filter((parameter) => !isChanged(parameter));
  const own = values.parameters.length > 0 ? values.parameters : others;
  const identity = (parameters: JobParameter[]): string =>
    JSON.stringify(
      parameters.flatMap(({ name, value, identifying }) => (identifying ? `${name}=${value}` : [])).sort(),
    );
  const isUnfinished = last && (isRunning(last.status) || canResume(last));
  const resumes = isUnfinished && rules === 'stepwell' && !again && identity(own) === identity(others);
  const parameters = [...own, ...(resumes ? before.filter(isChanged) : changed)];
  const problems = values.problems.filter(
    ({ code, parameter }) => code !== 'missing-parameter' || !parameters.some(({ name }) => name === parameter),
  );
  return { ...intent, values: { ...values, parameters, problems } };
}
