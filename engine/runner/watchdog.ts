import { workerData } from 'node:worker_threads';
import { endProcessGroup } from './process-group.ts';

// A thread of its own, so that it works however stuck the job's threads are.

const BEAT_MS = 20;
const { host, pulse } = workerData as { host: number; pulse: Int32Array };

function hostLives(): boolean {
  if (process.platform !== 'win32') return process.ppid === host;
  try {
    return process.kill(host, 0);
  } catch {
    return false;
  }
}

setInterval(() => {
  Atomics.add(pulse, 0, 1);
  if (!hostLives()) endProcessGroup(process.pid);
}, BEAT_MS);
