import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { ROOT, sandbox } from '../support/sandbox.ts';

const run = promisify(execFile);

/** Stands in for Electron's program: it runs as Node, and holds the marker that fuses are written behind. */
const STAND_IN = `#!/bin/sh\nexec "${process.execPath}" "$@"\n# dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX\x01\x0800000000\n`;

test.runIf(process.platform === 'linux')('the packed app runs jobs from its own command line', async () => {
  const box = sandbox({ 'dist/electron': STAND_IN });
  fs.chmodSync(box.path('dist/electron'), 0o755);
  fs.mkdirSync(box.path('dist/resources'));
  const settings = [`-c.electronDist=${box.path('dist')}`, `-c.directories.output=${box.path('release')}`];
  const builder = join(ROOT, 'node_modules/electron-builder/cli.js');
  await run(process.execPath, [builder, '--linux', 'dir', '--publish', 'never', ...settings], {
    cwd: ROOT,
    env: { ...process.env, NO_UPDATE_NOTIFIER: '1' },
  });

  const packed = box.path(`release/${fs.readdirSync(box.path('release')).find((name) => name.endsWith('-unpacked'))}`);
  const inApp = (path) => join(packed, 'resources/app', path);
  expect(JSON.parse(box.read(inApp('package.json'))).main).toBe('dist/desktop.js');
  const needed = ['preload.cjs', 'renderer/index.html', 'THIRD-PARTY-NOTICES.txt', '../resources/icons/icon.png'];
  expect([...needed, '../LICENSE'].filter((path) => !box.exists(inApp(`dist/${path}`)))).toEqual([]);
  expect(fs.readdirSync(inApp('node_modules/sql.js/dist'))).toEqual(['sql-wasm.js', 'sql-wasm.wasm']);
  // Run as Node, and the inspector's arguments, are on; the other fuses are off.
  expect(box.read(join(packed, 'stepwell-app'))).toMatch(/10010000\n$/);

  // The first has TypeScript artifacts and partitions, and the second uses DuckDB.
  for (const sample of ['phone-billing', 'bank-match']) {
    const args = ['run', inApp(`resources/samples/${sample}/${sample}.xml`), '--json', '--workspace', box.workspace];
    const { stdout } = await run(join(packed, 'resources/bin/stepwell'), args, { cwd: box.folder });
    expect(JSON.parse(stdout).status).toBe('COMPLETED');
  }
});
