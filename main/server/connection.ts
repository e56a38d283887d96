import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { explainFileError, StepwellError } from '../../engine/errors.ts';
import type { RunnerOptions } from '../../engine/operator/runner-supply.ts';
import type { HostEvent } from '../../engine/operator/views.ts';
import type { Workspace } from '../../engine/operator/workspace.ts';
import { preloadSqlite } from '../../engine/repository/sqlite.ts';
import type { Client } from '../api/client.ts';
import type { Input, OperationName, Output } from '../api/operations.ts';
import { elect } from './election.ts';
import { HostGone, type Link } from './link.ts';
import { ensureWorkspace, workspaceFolder } from './workspace-folder.ts';

export type ConnectOptions = RunnerOptions;

/** Far more changes of host than one request meets among a crowd of short commands. */
const MOST_TRIES = 500;

/** The API of a workspace, whichever process is its host, and however often that changes. */
export class Connection implements Client {
  private link: Promise<Link> | undefined;
  private current: Link | undefined;
  private readonly subscriptions = new Set<() => void>();
  private closing: Promise<void> | undefined;
  private closed = false;

  constructor(
    readonly workspace: Workspace,
    private options: ConnectOptions,
  ) {}

  async call<Name extends OperationName>(name: Name, input: Input<Name>): Promise<Output<Name>> {
    const caller = { workingFolder: process.cwd(), environment: { ...process.env }, requestId: randomUUID() };
    for (let tries = 1; ; tries++) {
      const link = await this.open();
      try {
        return (await link.perform(name, input, caller)) as Output<Name>;
      } catch (error) {
        if (!(error instanceof HostGone)) throw error;
        if (tries === MOST_TRIES) {
          const message = `The Stepwell process that holds this workspace does not answer (${error.message}). End it and try again.`;
          throw new StepwellError('host-unreachable', message, { place: { file: this.workspace.folder } });
        }
        await this.forget(link);
      }
    }
  }

  subscribe(listener: (event: HostEvent) => void): () => void {
    let leave: (() => void) | undefined;
    const follow = async (): Promise<void> => {
      const link = await this.open().catch(() => undefined);
      if (!this.subscriptions.has(unsubscribe)) return;
      // Calls report why a workspace cannot be opened; a feed can only keep trying.
      if (link) leave = link.subscribe(listener, () => void this.forget(link).then(follow));
      else setTimeout(follow, 1000).unref();
    };
    const unsubscribe = (): void => {
      this.subscriptions.delete(unsubscribe);
      leave?.();
    };
    this.subscriptions.add(unsubscribe);
    void follow();
    return unsubscribe;
  }

  /** The executions that would be interrupted if this process ended now. None unless it is the host. */
  heldRuns(): number[] {
    return this.current?.heldRuns() ?? [];
  }

  /** A host stays until the runs that it holds have ended; until then calls, such as `stop`, still work. */
  close(): Promise<void> {
    return (this.closing ??= this.leave());
  }

  /** Finds the host, or becomes it. */
  open(): Promise<Link> {
    if (this.closed) return Promise.reject(new StepwellError('closed', 'This connection has been closed.'));
    return (this.link ??= this.reach().then(
      (link) => (this.current = link),
      (error: unknown) => {
        this.link = undefined;
        throw explainFileError(error);
      },
    ));
  }

  private async reach(): Promise<Link> {
    const { options } = this;
    this.options = { ...options, runner: undefined };
    const outcome = await elect(this.workspace.sockets);
    if ('socket' in outcome) {
      options.runner?.kill();
      return new (await import('./attachment.ts')).Attachment(outcome.socket);
    }
    try {
      // WebAssembly compiles on another thread while this one loads the rest.
      preloadSqlite();
      return await (await import('./host.ts')).Host.open(this.workspace, outcome.seat, options);
    } catch (error) {
      outcome.seat.vacate();
      throw error;
    }
  }

  private async leave(): Promise<void> {
    await (await this.link?.catch(() => undefined))?.close();
    this.closed = true;
    for (const unsubscribe of this.subscriptions) unsubscribe();
  }

  private async forget(link: Link): Promise<void> {
    if (this.current === link) this.current = this.link = undefined;
    await sleep(10);
  }
}

/** Opens a workspace, as its host or attached to the process that is. Without a folder, the user's own. */
export async function connect(folder?: string, options: ConnectOptions = {}): Promise<Connection> {
  try {
    const connection = new Connection(ensureWorkspace(workspaceFolder(folder)), options);
    await connection.open();
    return connection;
  } catch (error) {
    options.runner?.kill();
    throw explainFileError(error);
  }
}
