// What `import ... from 'stepwell'` gives: to users' artifacts, and to programs that embed the engine.

export type * from '../engine/artifacts/interfaces.ts';
export type * from '../engine/artifacts/spring/interfaces.ts';
export { ConversionError, DataError, ParseError, Refusal, StepwellError, ValidationError } from '../engine/errors.ts';
export type { ExecutionView, HostEvent, StepView } from '../engine/operator/views.ts';
export type { Account, BatchStatus, Counts, Failure } from '../engine/runtime/executions.ts';
export type { EmbeddingOptions } from './embedding/embedded.ts';
export * from './embedding/exceptions.ts';
export { JobLauncher, type JobParameters } from './embedding/job-launcher.ts';
export { type JobExecution, type JobInstance, JobOperator, type StepExecution } from './embedding/job-operator.ts';
