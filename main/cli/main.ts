#!/usr/bin/env node
import { forkRunner } from '../../engine/runner/runner-process.ts';

// A runner takes as long to start as this process did, so it is forked before anything else is loaded.
const args = process.argv.slice(2);
const runner = args[0] === 'run' || args[0] === 'restart' ? forkRunner() : undefined;
const { runProgram } = await import('./program.ts');
process.exitCode = await runProgram(args, runner);
