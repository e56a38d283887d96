import fs from 'node:fs';
import type { BuiltInContext } from '../../artifacts/built-in.ts';
import { findBuiltIn } from '../../artifacts/catalog.ts';
import { createBuiltIn } from '../../artifacts/loader.ts';
import type { Properties } from '../../definition/model.ts';
import { wallClock } from '../../wall-clock.ts';
import { makeScratch } from './scratch.ts';

interface ContextOptions {
  parameters?: Properties;
  previewing?: true;
}

const ignore = (): void => {};

function contextIn(folder: string, options: ContextOptions, expected: readonly string[] = []): BuiltInContext {
  return {
    properties: {},
    job: { parameters: options.parameters ?? {}, executionId: 0 } as BuiltInContext['job'],
    step: { stepName: 'preview' } as BuiltInContext['step'],
    log: { info: ignore, warn: ignore, error: ignore },
    signal: new AbortController().signal,
    workingFolder: folder,
    clock: wallClock(),
    stagingTag: 'preview',
    scratchFolder: folder,
    // A partition keeps its lookup files for the next one, as long as they are unchanged.
    partition: { index: 0, share: undefined },
    stepReader: null,
    previewing: options.previewing,
    expectedColumns: () => expected,
    declaredFiles: () => [],
    create: <BuiltIn>(ref: string, properties: Properties, columns?: readonly string[]) =>
      createBuiltIn(
        findBuiltIn(ref)!,
        { ref, properties, place: {} },
        contextIn(folder, options, columns),
      ) as Promise<BuiltIn>,
    runJob: () => Promise.reject(new Error('A preview runs no job.')),
    note: ignore,
    recordInput: ignore,
    recordOutput: ignore,
    recordRows: ignore,
  };
}

/** Lends built-ins what they need outside any job, with a scratch folder that is removed afterwards. */
export async function withContext<Result>(
  options: ContextOptions,
  use: (context: BuiltInContext) => Promise<Result>,
): Promise<Result> {
  const folder = makeScratch();
  try {
    return await use(contextIn(folder, options));
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}
