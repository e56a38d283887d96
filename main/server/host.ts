import type { Socket } from 'node:net';
import { Operator } from '../../engine/operator/operator.ts';
import type { Caller } from '../../engine/operator/requests.ts';
import type { RunnerOptions } from '../../engine/operator/runner-supply.ts';
import type { HostEvent } from '../../engine/operator/views.ts';
import type { Workspace } from '../../engine/operator/workspace.ts';
import { perform } from '../api/operation.ts';
import { operations } from '../api/operations.ts';
import type { Seat } from './election.ts';
import type { Link } from './link.ts';

/** The process that holds a workspace. It serves its own calls directly, and others' over its socket. */
export class Host implements Link {
  private readonly unfinished = new Set<Promise<unknown>>();
  private readonly connections = new Set<Socket>();
  private serving: Promise<(connection: Socket) => void> | undefined;

  private constructor(
    private readonly operator: Operator,
    private readonly seat: Seat,
  ) {
    seat.server.removeAllListeners('connection').on('connection', (connection) => this.accept(connection));
    for (const connection of seat.waiting.splice(0)) this.accept(connection);
  }

  static async open(workspace: Workspace, seat: Seat, options: RunnerOptions): Promise<Host> {
    return new Host(await Operator.open(workspace, options), seat);
  }

  perform(name: string, input: unknown, caller: Caller): Promise<unknown> {
    return this.stayFor(perform(operations, name, input, { operator: this.operator, caller }));
  }

  subscribe(listener: (event: HostEvent) => void): () => void {
    return this.operator.subscribe(listener);
  }

  heldRuns(): number[] {
    return this.operator.runs.all().map(({ record }) => record.executionId);
  }

  /**
   * Serves on until every run and request has ended, then goes in one synchronous step. So a request is either
   * answered or never begun, and can safely be sent again to the next host.
   */
  async close(): Promise<void> {
    for (;;) {
      const pending = [...this.unfinished, ...this.heldRuns().map((id) => this.operator.runs.ending(id))];
      if (pending.length === 0) break;
      await Promise.allSettled(pending);
    }
    try {
      this.operator.close();
    } finally {
      this.seat.vacate();
      for (const connection of this.connections) connection.destroy();
    }
  }

  private stayFor<Result>(work: Promise<Result>): Promise<Result> {
    const done = (): boolean => this.unfinished.delete(work);
    this.unfinished.add(work);
    work.then(done, done);
    return work;
  }

  private accept(connection: Socket): void {
    if (connection.destroyed) return;
    this.connections.add(connection);
    connection.on('error', () => {}).on('close', () => this.connections.delete(connection));
    // Most hosts are never attached to, and a test for life sends nothing: HTTP loads with the first byte.
    connection.once('readable', async () => {
      if (connection.readableLength === 0) return void connection.destroy();
      this.serving ??= import('./socket-server.ts').then(({ socketServer }) =>
        socketServer(this, (answer) => this.stayFor(answer)),
      );
      const serve = await this.serving.catch(() => (refused: Socket) => refused.destroy());
      if (!connection.destroyed) serve(connection);
    });
  }
}
