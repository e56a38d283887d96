import { createRequire } from 'node:module';
import { setFlagsFromString } from 'node:v8';
import { DEFAULT_HEAP_FLAGS } from './heap-flags.ts';

// While a V8 flag is changed, Node 20 compiles its own modules afresh, which doubles the cost of starting a thread.
// The heap has its sizes by now, so the flags are taken back before the runner is loaded.
setFlagsFromString(DEFAULT_HEAP_FLAGS.join(' '));
createRequire(import.meta.url)('./node/runner.cjs');
