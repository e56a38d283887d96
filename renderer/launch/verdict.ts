import type { LaunchPlan, ParameterProblem } from '../../main/api/types.ts';
import { formatTime } from '../language/format.ts';
import { howFar } from '../language/sentences.ts';
import type { Tone } from '../language/status.ts';

export interface Verdict {
  tone: Tone;
  title: string;
  text: string;
  /** The main button: its label, and whether it asks for a new instance. None if nothing can start. */
  action?: { label: string; again: boolean };
}

const START = { label: 'Start', again: false };
const AGAIN = { label: 'Run again', again: true };

/** The host words these for a command line. */
export function problemText({ code, message }: ParameterProblem): string {
  if (code === 'missing-parameter') return 'This is required.';
  return code === 'missing-secret' ? 'Secrets are never stored. Enter it again.' : message;
}

function refused({ refusal, previous, problems }: LaunchPlan): Verdict {
  if (problems.length > 0) {
    return { tone: 'neutral', title: 'Not ready yet', text: 'Some values are missing or not valid.', action: START };
  }
  const earlier = `Run #${previous?.executionId}`;
  switch (refusal!.code) {
    case 'already-running':
      return { tone: 'running', title: 'Already running', text: `${earlier} is at work with these values.` };
    case 'already-processed': {
      const how = previous?.status === 'ABANDONED' ? 'was abandoned' : 'completed';
      const text = `${earlier} ${how} with these values (${formatTime(previous!.createTime)}), and no input has changed since.`;
      return { tone: 'warning', title: 'Already processed', text, action: AGAIN };
    }
    case 'not-restartable':
      return {
        tone: 'warning',
        title: 'Starts from the beginning',
        text: `${earlier} did not finish, and this job cannot be resumed.`,
        action: AGAIN,
      };
    default:
      return { tone: 'bad', title: 'It cannot start', text: refusal!.message };
  }
}

/** Whether these values start, resume or repeat an instance, in the app's words. */
export function verdictOn(plan: LaunchPlan): Verdict {
  const { action, previous } = plan;
  switch (action) {
    case 'start':
      return { tone: 'good', title: 'A new run', text: 'The job has not run with these values before.', action: START };
    case 'repeat':
      return {
        tone: 'good',
        title: 'A new run',
        text: `Run #${previous?.executionId} had the same values. This one starts from the beginning.`,
        action: START,
      };
    case 'resume':
      return {
        tone: 'stopped',
        title: `Resumes run #${previous!.executionId}`,
        text: howFar(previous!),
        action: { label: 'Resume', again: false },
      };
    case 'refuse':
      return refused(plan);
  }
}
