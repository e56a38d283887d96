#!/usr/bin/env node
import module, { createRequire } from 'node:module';
import { forkRunner } from '../../engine/runner/runner-process.ts';

// A runner takes as long to start as this process did, so it is forked before anything else is loaded.
const args = process.argv.slice(2);
const runner = args.includes('run') || args.includes('restart') ? forkRunner() : undefined;

// Node 22 and later can keep compiled code. Not in their default place, which on Linux other users can write to.
const { enableCompileCache } = module as { enableCompileCache?(folder: string): unknown };
const caches = process.env.LOCALAPPDATA ?? (process.env.HOME && `${process.env.HOME}/.cache`);
if (caches) enableCompileCache?.(`${caches}/stepwell/compiled`);

// The rest is bundled as CommonJS, which Node loads in two thirds of the time.
const { runProgram }: typeof import('./program.ts') = createRequire(import.meta.url)('./node/program.cjs');
process.exitCode = await runProgram(args, runner);
