import { byteSize, counted, figure, localTime } from '../../wording.ts';
import type { Attempt, Cause, RunReport } from '../model.ts';
import { accountFigures, givenValues, passedOverText } from '../phrases.ts';
import { type Content, excerpt, markup, remark, section, table } from './markup.ts';
import {
  accountHeadings,
  accountTiles,
  badge,
  elapsed,
  fileName,
  longDay,
  moment,
  named,
  omitted,
  reasonsSection,
} from './parts.ts';
import { timeline } from './timeline.ts';

const SHOWN_FILES = 200;
const LONGEST_MESSAGE = 2000;

function story({ outcome, attempts, account, startTime, endTime, status, exitStatus }: RunReport): Content {
  const ending = {
    Completed: 'completed',
    'Completed with skips': 'completed',
    Failed: 'failed',
    Interrupted: 'was cut off',
    Stopped: 'was stopped',
    Abandoned: 'was given up after it ended',
    Running: 'was still running',
  }[outcome];
  const resumes = attempts.length - 1;
  const clock = (time: number): string => localTime(time).slice(11);
  const endDay = longDay(endTime) === longDay(startTime) ? '' : `on ${longDay(endTime)} `;
  return [
    `It started on ${longDay(startTime)} at ${clock(startTime)} and ${ending} ${endDay}at ${clock(endTime)}`,
    exitStatus &&
      exitStatus !== status &&
      outcome !== 'Abandoned' &&
      markup`, with the result <strong>${exitStatus}</strong>`,
    '. ',
    resumes > 0 && `It was resumed ${['once', 'twice'][resumes - 1] ?? `${figure(resumes)} times`}. `,
    account.rejected > 0 &&
      `${counted(account.rejected, 'row')} could not be processed and ${account.rejected === 1 ? 'was' : 'were'} set aside.`,
  ];
}

function causeBox({ step, message, raw }: Cause): Content {
  const row = raw && markup`<p><code>${excerpt(raw)}</code></p>`;
  const title = step ? `Cause, in step ${step}` : 'Cause';
  return markup`<div class="cause"><p><strong>${title}</strong></p><p class="message">${excerpt(message, LONGEST_MESSAGE)}</p>${row}</div>`;
}

function accountSection(report: RunReport): Content {
  const { steps, account, grouped, workTime } = report;
  const rows = steps.map(({ name, outcome, account: own, passedOver, workTime: time }) => {
    const passed = passedOverText(passedOver);
    return [
      named(name, passed && `Lines passed over: ${passed}`),
      badge(outcome),
      ...accountFigures(own),
      elapsed(time),
    ];
  });
  const total = ['Whole job', '', ...accountFigures(account), elapsed(workTime)];
  const handedOver = steps.reduce((sum, step) => sum + step.account.in, 0) - account.in;
  const balanced = steps.every(({ account: own }) => own.in === own.written + own.filtered + own.rejected);
  return section(
    'Row account',
    table(['Step', 'Outcome', ...accountHeadings(report), 'Time#'], rows, steps.length > 1 ? total : undefined),
    remark([
      balanced && `Every row is accounted for: in = written + filtered${grouped ? ' or grouped' : ''} + rejected. `,
      handedOver > 0 &&
        `The whole job does not count again the ${counted(handedOver, 'row')} that one step wrote for another. `,
      steps.some(({ outcome, account: own }) => !outcome.startsWith('Completed') && own.written > 0) &&
        'A step that has not completed has not delivered its output yet.',
    ]),
  );
}

function attemptsSection(attempts: Attempt[]): Content {
  const rows = attempts.map((attempt, index) => {
    // The last attempt's cause stands at the top of the page.
    const causes = index < attempts.length - 1 ? attempt.failures.map(({ message }) => message) : [];
    const remarks = [...causes, ...attempt.notes].map(
      (text) => markup`<small class="message">${excerpt(text, LONGEST_MESSAGE)}</small>`,
    );
    const time = elapsed(attempt.endTime - attempt.startTime);
    const title = markup`<time>${attempt.attempt} (run ${attempt.executionId})</time>`;
    return [title, [badge(attempt.outcome), remarks], moment(attempt.startTime), attempt.throughput.at(-1)!.rows, time];
  });
  return section('Attempts', table(['Attempt', 'Outcome', 'Started', 'Rows read#', 'Time#'], rows));
}

function notesSection({ notes }: Attempt): Content {
  const paragraphs = notes.map((text) => markup`<p class="message">${excerpt(text, LONGEST_MESSAGE)}</p>`);
  return notes.length > 0 && section('Notes', paragraphs);
}

function filesSection({ files }: RunReport): Content {
  const rows = files
    .slice(0, SHOWN_FILES)
    .map(({ path, role, step, rows: count, size, crc32 }) => [
      named(fileName(path), path.slice(0, -fileName(path).length)),
      role === 'read' ? 'Read' : 'Written',
      named(step),
      count ?? '–',
      markup`<span title="${counted(size, 'byte')}">${byteSize(size)}</span>`,
      crc32 ? markup`<time><code>${crc32}</code></time>` : '–',
    ]);
  const listing = table(['File', 'Role', 'Step', 'Rows#', 'Size#', 'CRC-32#'], rows);
  return files.length > 0 && section('Files', listing, omitted(files.length, SHOWN_FILES, 'file'));
}

export function runPage(report: RunReport): Content {
  const { jobName, executionId, outcome, attempts, steps } = report;
  const values = givenValues(report).map(([name, value]) => [
    named(name),
    markup`<code>${excerpt(value, LONGEST_MESSAGE)}</code>`,
  ]);
  return [
    markup`<header><div><p class="kind">Report on run ${executionId}</p><h1>${jobName}</h1></div>${badge(outcome)}</header>\n`,
    markup`<p class="lead">${story(report)}</p>\n`,
    report.failures.map(causeBox),
    accountTiles(report, `over ${counted(steps.length, 'step')}`, `in ${counted(attempts.length, 'attempt')}`),
    steps.length > 0 && [accountSection(report), section('Timeline and throughput', timeline(attempts))],
    attempts.length > 1 ? attemptsSection(attempts) : notesSection(attempts[0]),
    reasonsSection(report.reasons),
    filesSection(report),
    values.length > 0 && section('Parameters', table(['Name', 'Value'], values)),
  ];
}
