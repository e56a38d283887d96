import type { Runner } from '../../engine/runner/protocol.ts';
import type { Input, OperationName, Output } from '../api/operations.ts';
import type { Connection, ConnectOptions } from '../server/connection.ts';
import { inert } from './text.ts';

export interface SessionOptions {
  workspace?: string;
  json: boolean;
  /** Forked at start-up, for a command that will need one. */
  runner?: Runner;
}

/** One command's hold on the workspace and the terminal. The workspace is opened only when it is first needed. */
export class Session {
  readonly json: boolean;
  private readonly options: SessionOptions;
  private connection: Promise<Connection> | undefined;

  constructor(options: SessionOptions) {
    this.options = options;
    this.json = options.json;
  }

  connect(options: ConnectOptions = {}): Promise<Connection> {
    const { workspace, runner } = this.options;
    this.connection ??= import('../server/connection.ts').then(async ({ connect }) => {
      if (!options.keepSpare) await spareOptimizing();
      return connect(workspace, { runner, ...options });
    });
    return this.connection;
  }

  async call<Name extends OperationName>(name: Name, input: Input<Name>): Promise<Output<Name>> {
    return (await this.connect()).call(name, input);
  }

  /** The command's one result: `document` under `--json`, else the text. */
  print(document: unknown, text: () => string): void {
    process.stdout.write(`${this.json ? JSON.stringify(document, null, 2) : inert(text())}\n`);
  }

  /** A result that may be too long to hold: a JSON array, or each item's text on a line. */
  async printList<Item>(items: AsyncIterable<Item>, text: (item: Item) => string = String): Promise<void> {
    let pending = '';
    let count = 0;
    for await (const item of items) {
      pending += this.json ? `${count++ === 0 ? '[' : ','}\n${JSON.stringify(item)}` : `${text(item)}\n`;
      if (this.json && pending.length < 1 << 16) continue;
      if (!(await this.write(pending))) return;
      pending = '';
    }
    if (this.json) await this.write(`${pending}${count === 0 ? '[' : '\n'}]\n`);
  }

  /** Gives false when nobody reads any more. */
  write(text: string): Promise<boolean> {
    return new Promise((resolve) => process.stdout.write(this.json ? text : inert(text), (error) => resolve(!error)));
  }

  /** A remark for whoever watches; never part of the result. */
  tell(text: string): void {
    process.stderr.write(`${inert(text)}\n`);
  }

  /** A command as the user would type it to reach this workspace. */
  commandLine(words: string): string {
    const { workspace } = this.options;
    if (workspace === undefined) return `stepwell ${words}`;
    return `stepwell ${words} --workspace ${/^[\w./:\\-]+$/.test(workspace) ? workspace : `"${workspace}"`}`;
  }

  /** If this process is the host, it stays until the runs that it holds for others have ended. */
  async end(): Promise<void> {
    const connection = await this.connection?.catch(() => undefined);
    if (!connection) return this.options.runner?.kill();
    const held = connection.heldRuns().length;
    if (held > 0 && process.stderr.isTTY) {
      this.tell(`Staying for ${held === 1 ? 'a run' : `${held} runs`} still going on here. Ctrl-C stops them.`);
    }
    const release = onInterrupt((force) => {
      for (const executionId of connection.heldRuns()) connection.call('stop', { executionId, force }).catch(() => {});
    });
    await connection.close().finally(release);
  }
}

/**
 * V8 would optimize SQLite in the background for longer than a whole command takes, and hold up the exit until it had
 * done. Set late, because a changed flag voids the compiled code that Node keeps of its own modules.
 */
async function spareOptimizing(): Promise<void> {
  (await import('node:v8')).setFlagsFromString('--wasm-tiering-budget=2000000000');
}

/** Calls back on Ctrl-C or a request to terminate, with `force` from the second time on. Gives the undoing. */
export function onInterrupt(react: (force: boolean) => void): () => void {
  let times = 0;
  const listener = (): void => react(++times > 1);
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGBREAK'] as const;
  for (const signal of signals) process.on(signal, listener);
  return () => signals.forEach((signal) => process.off(signal, listener));
}
