import { createHash } from 'node:crypto';
import { join } from 'node:path';

/** Where things lie in a workspace. The repository's two files are at its top. */
export class Workspace {
  readonly instances: string;
  readonly logs: string;
  readonly definitions: string;
  /** Hosts' claims, and the sockets of hosts and runners. */
  readonly sockets: string;

  constructor(readonly folder: string) {
    this.instances = join(folder, 'instances');
    this.logs = join(folder, 'logs');
    this.definitions = join(folder, 'definitions');
    this.sockets = join(folder, 'run');
  }

  instanceFolder(instanceId: number): string {
    return join(this.instances, String(instanceId));
  }

  logFile(executionId: number): string {
    return join(this.logs, `${executionId}.log`);
  }

  outputLedger(jobKey: string): string {
    return join(this.folder, 'ledgers', createHash('sha256').update(jobKey).digest('hex').slice(0, 32));
  }

  definitionFile(digest: string): string {
    return join(this.definitions, `${digest}.json`);
  }
}
