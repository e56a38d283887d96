import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';

const DRY_RUN = 'dry-run-';

/** Where things lie in a workspace. The repository's two files are at its top. */
export class Workspace {
  readonly instances: string;
  readonly logs: string;
  readonly definitions: string;
  /** What was dropped on a browser, a folder for each drop. */
  readonly dropped: string;
  /** Hosts' claims, and the sockets of hosts and runners. */
  readonly sockets: string;

  constructor(readonly folder: string) {
    this.instances = join(folder, 'instances');
    this.logs = join(folder, 'logs');
    this.definitions = join(folder, 'definitions');
    this.dropped = join(folder, 'dropped');
    this.sockets = join(folder, 'run');
  }

  instanceFolder(instanceId: number): string {
    return join(this.instances, String(instanceId));
  }

  logFile(executionId: number): string {
    return join(this.logs, `${executionId}.log`);
  }

  newDryRunFolder(): string {
    return fs.mkdtempSync(join(this.sockets, DRY_RUN));
  }

  /** Of the dry runs that a dead host left. */
  clearDryRuns(): void {
    const left = fs.readdirSync(this.sockets).filter((name) => name.startsWith(DRY_RUN));
    for (const name of left) fs.rmSync(join(this.sockets, name), { recursive: true, force: true });
  }

  outputLedger(jobKey: string): string {
    return join(this.folder, 'ledgers', createHash('sha256').update(jobKey).digest('hex').slice(0, 32));
  }

  definitionFile(digest: string): string {
    return join(this.definitions, `${digest}.json`);
  }
}
