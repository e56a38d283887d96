import { messageOf, StepwellError } from '../../engine/errors.ts';
import type { ExecutionView, HostEvent } from '../../engine/operator/views.ts';
import type { Input, OperationName, Output } from '../api/operations.ts';
import type { Connection } from '../server/connection.ts';
import { NoSuchJobExecutionException } from './exceptions.ts';

export interface EmbeddingOptions {
  /** The default is `STEPWELL_HOME`, else the user's data folder. */
  workspace?: string;
}

/** Which exception stands for which error code; `otherwise` for any other. */
export type Exceptions = Record<string, typeof StepwellError>;

/** A program's hold on a workspace, which it shares with the command line and the app. It opens on first use. */
export abstract class Embedded {
  private connection: Promise<Connection> | undefined;

  constructor(private readonly options: EmbeddingOptions = {}) {}

  /** Resolves when the execution has ended, however it ended. */
  waitFor(executionId: number): Promise<ExecutionView> {
    return this.call('wait', { executionId });
  }

  /** Follows every execution in the workspace. Gives the function that ends the subscription. */
  async subscribe(listener: (event: HostEvent) => void): Promise<() => void> {
    return (await this.connect()).subscribe(listener);
  }

  /** Waits for the runs that this process holds, then lets go of the workspace. */
  async close(): Promise<void> {
    await (await this.connection?.catch(() => undefined))?.close();
  }

  /** @internal */
  protected async call<Name extends OperationName>(
    name: Name,
    input: Input<Name>,
    exceptions: Exceptions = {},
  ): Promise<Output<Name>> {
    const connection = await this.connect({ toRun: name === 'launch' || name === 'restart' });
    try {
      return await connection.call(name, input);
    } catch (error) {
      if (!(error instanceof StepwellError)) throw error;
      const known: Exceptions = { 'no-such-execution': NoSuchJobExecutionException, ...exceptions };
      const Exception = known[error.code] ?? known.otherwise;
      throw Exception ? new Exception(error.code, messageOf(error), { cause: error }) : error;
    }
  }

  private connect({ toRun = false } = {}): Promise<Connection> {
    // Users' artifacts import this entry too, and must not pay for loading a host.
    const open = async (): Promise<Connection> => {
      // A runner takes as long to start as the host does to load.
      const runner = toRun ? (await import('../../engine/runner/runner-process.ts')).forkRunner() : undefined;
      return (await import('../server/connection.ts')).connect(this.options.workspace, { runner });
    };
    return (this.connection ??= open().catch((error: unknown) => {
      this.connection = undefined;
      throw error;
    }));
  }
}
