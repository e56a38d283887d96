// What other systems' disks do, played back here.
import fs from 'node:fs';
import { dirname, parse } from 'node:path';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { makeFolder, replaceFile, syncFile, syncFolder } from '../../engine/storage/disk.ts';
import { newSocketPath, removeSocket } from '../../engine/storage/sockets.ts';
import { hosted } from '../support/hosted.ts';
import { ON_WINDOWS, sandbox } from '../support/sandbox.ts';

afterEach(() => vi.restoreAllMocks());

const failWith = (code) => () => {
  throw Object.assign(new Error(code), { code });
};

test('a file that a virus scanner holds for a moment is still replaced', () => {
  const box = sandbox({ state: 'old' });
  vi.spyOn(fs, 'renameSync').mockImplementationOnce(failWith('EPERM')).mockImplementationOnce(failWith('EBUSY'));
  replaceFile(box.path('state'), 'new');
  expect(box.read('state')).toBe('new');
});

test('an output may lie at the root of a drive, which Windows refuses to make', () => {
  const { root } = parse(process.cwd());
  vi.spyOn(fs, 'mkdirSync').mockImplementation(failWith('EPERM'));
  expect(() => makeFolder(root)).not.toThrow();
});

test('a share that cannot sync a folder is usable, and one that cannot sync a file is not', () => {
  const box = sandbox({ file: '' });
  vi.spyOn(fs, 'fsyncSync').mockImplementation(failWith('EINVAL'));
  expect(() => syncFolder(box.folder)).not.toThrow();
  expect(() => syncFile(box.path('file'))).toThrow('EINVAL');
});

test("clearing a dead runner's socket removes nothing else, also in a workspace that came from Windows", () => {
  const box = sandbox();
  const remove = vi.spyOn(fs, 'rmSync').mockImplementation(() => {});
  for (const path of [String.raw`\\.\pipe\stepwell-0123456789abcdef`, box.path('sock'), '']) removeSocket(path);
  expect(remove).not.toHaveBeenCalled();
  remove.mockRestore();
});

// Windows uses pipes, whose names are short.
test.skipIf(ON_WINDOWS)('a socket whose path would be too long gets a folder, which goes with it', () => {
  const socket = newSocketPath(`/${'long/'.repeat(30)}`);
  onTestFinished(() => fs.rmSync(dirname(socket), { recursive: true, force: true }));
  expect(fs.existsSync(dirname(socket))).toBe(true);
  removeSocket(socket);
  expect(fs.existsSync(dirname(socket))).toBe(false);
});

test('a job file typed in another letter case is the same job, and resumes', async () => {
  const box = await hosted({ fail: '' });
  // Where letter case counts, a link stands in for the other spelling. Only the native call corrects a spelling.
  if (!box.exists('TASK.xml')) fs.symlinkSync('task.xml', box.path('TASK.xml'));
  const { native } = fs.realpathSync;
  Object.assign(
    vi.spyOn(fs, 'realpathSync').mockImplementation((path) => path),
    { native },
  );
  const first = await box.run('task.xml');
  box.remove('fail');
  expect(await box.run('TASK.xml')).toMatchObject({ status: 'COMPLETED', instanceId: first.instanceId });
});
