import { StepwellError } from '../../engine/errors.ts';

// Jakarta Batch's and Spring Batch's names for what their operators refuse. `code` tells the cases apart further.

export class JobStartException extends StepwellError {}
export class JobRestartException extends StepwellError {}
export class NoSuchJobException extends StepwellError {}
export class NoSuchJobInstanceException extends StepwellError {}
export class NoSuchJobExecutionException extends StepwellError {}
export class JobExecutionNotMostRecentException extends StepwellError {}
export class JobExecutionAlreadyCompleteException extends StepwellError {}
export class JobExecutionNotRunningException extends StepwellError {}
export class JobExecutionIsRunningException extends StepwellError {}
export class JobExecutionAlreadyRunningException extends StepwellError {}
export class JobInstanceAlreadyCompleteException extends StepwellError {}
export class JobParametersInvalidException extends StepwellError {}
