import { Worker } from 'node:worker_threads';
import { installedFile } from '../../installation.ts';
import { troubleOf } from './reading.ts';
import { guessSource } from './guess.ts';
import { sampleSource } from './sample.ts';
import { shapeSample } from './shape.ts';

// The process that previews files. It runs built-ins only, and answers one question at a time.

const calls = { guessSource, sampleSource, shapeSample };
export type PreviewCalls = typeof calls;
export type PreviewReply = { answer: unknown } | { error: { code: string; message: string } };

process.on('message', ({ name, question }: { name: keyof PreviewCalls; question: never }) => {
  void calls[name](question)
    .then(
      (answer): PreviewReply => ({ answer }),
      (error): PreviewReply => ({ error: troubleOf(error) }),
    )
    .then((reply) => process.send!(reply, () => {}));
});

const workerData = { host: Number(process.argv[2]), pulse: new Int32Array(new SharedArrayBuffer(4)) };
new Worker(installedFile('dist', 'watchdog.cjs'), { workerData }).unref();
