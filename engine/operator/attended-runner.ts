import { discardQueriesGiven } from '../artifacts/sql/kept-results.ts';
import { scratchRoot } from '../instance/recovery.ts';
import type { Recorder, Runner } from '../runner/protocol.ts';
import type { Failure } from '../runtime/executions.ts';
import { hostFailure } from './recovery.ts';
import { namingParameters } from './remedies.ts';

/** A runner whose failures name what the user can change, and which leaves no secret behind however it ends. */
export function attended(runner: Runner): Runner {
  return {
    stop: () => runner.stop(),
    kill: () => runner.kill(),
    async run(assignment, recorder, onOutput) {
      const reworded = (failure: Failure): Failure => namingParameters(failure, assignment.definition);
      const stepEnded: Recorder['stepEnded'] = (step) =>
        recorder.stepEnded({ ...step, failures: step.failures.map(reworded) });
      const end = await runner.run(assignment, { ...recorder, stepEnded }, onOutput);
      for (const trial of end.trials ?? []) trial.failure &&= reworded(trial.failure);
      try {
        discardQueriesGiven(assignment.secrets, scratchRoot(assignment.instanceFolder));
      } catch (error) {
        end.failures.push(hostFailure(error));
      }
      return end;
    },
  };
}
