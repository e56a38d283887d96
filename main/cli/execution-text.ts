import type { UsedFile } from '../../engine/instance/files.ts';
import type { ExecutionView, StepView } from '../../engine/operator/views.ts';
import { BEFORE_FIRST, type Failure, isRunning, sumOf } from '../../engine/runtime/executions.ts';
import { byteSize, counted, duration, figure, localTime } from '../../engine/wording.ts';
import type { Session } from './session.ts';
import { table } from './text.ts';

const MOST_LISTED = 10;

export function statusWord({ status, interrupted }: ExecutionView): string {
  return interrupted ? 'INTERRUPTED' : status;
}

export function elapsed({ createTime, endTime }: ExecutionView): string {
  return duration((endTime ?? Date.now()) - createTime);
}

export function parameterWords({ parameters, secrets }: ExecutionView): string[] {
  return [...Object.entries(parameters).map((pair) => pair.join('=')), ...secrets.map((name) => `${name}=(secret)`)];
}

function headline(view: ExecutionView): string {
  const { executionId, jobName, attempt, status, exitStatus } = view;
  const exit = exitStatus === null || exitStatus === status || status === 'ABANDONED' ? '' : ` (${exitStatus})`;
  const time = `${isRunning(status) ? 'for' : status === 'COMPLETED' ? 'in' : 'after'} ${elapsed(view)}`;
  return `Execution ${executionId} of ${jobName}${attempt > 1 ? `, attempt ${attempt}` : ''}: ${statusWord(view)}${exit} ${time}`;
}

function stepTable(steps: StepView[]): string {
  const rows = steps.map(({ name, status, exitStatus, account, partitions }) => [
    partitions.length > 0 ? `${name} (${counted(partitions.length, 'partition')})` : name,
    exitStatus === null || exitStatus === status ? status : `${status} (${exitStatus})`,
    account.in,
    account.written,
    account.filtered,
    account.rejected,
  ]);
  return rows.length === 0 ? '' : table([['Step', 'Status', 'In', 'Written', 'Filtered', 'Rejected'], ...rows]);
}

function passedOver(steps: StepView[]): string[] {
  const kinds = Object.entries(sumOf(steps).passedOver).filter(([, lines]) => lines > 0);
  const parts = kinds.map(([kind, lines]) =>
    kind === BEFORE_FIRST ? `${counted(lines, 'record')} ${kind}` : counted(lines, `${kind} line`),
  );
  return parts.length > 0 ? [`Passed over ${parts.join(', ')}.`] : [];
}

function fileLines(files: UsedFile[], role: UsedFile['role'], verb: string): string[] {
  const lines = files
    .filter((file) => file.role === role)
    .map(({ path, rows, size }) => {
      return `${verb} ${path} (${rows === undefined ? '' : `${counted(rows, 'row')}, `}${byteSize(size)})`;
    });
  if (lines.length <= MOST_LISTED + 1) return lines;
  return [...lines.slice(0, MOST_LISTED), `${verb} ${figure(lines.length - MOST_LISTED)} more files`];
}

function causeLines({ step, message, raw }: Failure): string[] {
  const row = raw === undefined ? [] : [`  The row: ${raw.length > 300 ? `${raw.slice(0, 300)}...` : raw}`];
  return [step ? `Step "${step}" failed: ${message}` : message, ...row];
}

function nextCommands(view: ExecutionView, session: Session): string {
  const { executionId: id, status, interrupted, resumable, steps, failures, secrets } = view;
  const restart = [`restart ${id}`, ...secrets.map((name) => `${name}=...`)].join(' ');
  const offers: [boolean, string, string][] = [
    [sumOf(steps).account.rejected > 0, 'See the rejected rows:', `rejects ${id}`],
    [failures.some(({ stack }) => stack), 'See where it was thrown:', `log ${id}`],
    [resumable, status === 'FAILED' && !interrupted ? 'Fix the cause, then resume:' : 'Resume:', restart],
    [resumable, 'Or give it up:', `abandon ${id}`],
    [isRunning(status), 'Stop it:', `stop ${id}${status === 'STOPPING' ? ' --force' : ''}`],
  ];
  return table(offers.filter(([applies]) => applies).map(([, what, words]) => [what, session.commandLine(words)]));
}

function particulars(view: ExecutionView): string {
  const overrides = Object.entries(view.overrides).map((pair) => `--set ${pair.join('=')}`);
  return table([
    ['Job', view.job],
    ['Instance', String(view.instanceId)],
    ['Started', localTime(view.createTime)],
    ['Folder', view.workingFolder],
    ...[...parameterWords(view), ...overrides].map((word, index) => [index === 0 ? 'Given' : '', word]),
  ]);
}

/** Did it work, what happened to the rows, and what to do next. `full` adds what the one who launched it knows. */
export async function printExecution(session: Session, view: ExecutionView, { full = false } = {}): Promise<void> {
  const files = session.json ? [] : await session.call('files', view).catch(() => []);
  const completed = view.steps.filter(({ status }) => status === 'COMPLETED').map(({ name }) => name);
  // The files are the instance's, and an earlier attempt must not claim what a later one wrote.
  const own = files.filter(({ step }) => view.status === 'COMPLETED' || completed.includes(step));
  const facts = [...(full ? fileLines(files, 'read', 'Read') : []), ...fileLines(own, 'wrote', 'Wrote')];
  session.print(view, () =>
    [
      headline(view),
      full ? particulars(view) : '',
      stepTable(view.steps),
      [...facts, ...passedOver(view.steps), ...view.notes.map((note) => `Note: ${note}`)].join('\n'),
      view.failures.flatMap(causeLines).join('\n'),
      nextCommands(view, session),
    ]
      .filter(Boolean)
      .join('\n\n'),
  );
}
