import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { messageOf, Refusal } from '../../engine/errors.ts';
import { validateArchive } from '../../engine/library/checks.ts';
import { MAX_BYTES, MAX_FILES } from '../../engine/library/contents.ts';
import { addSkeletons, saveSource } from '../../engine/library/editing.ts';
import { exportPackage, importPackage, linkPackage, removePackage } from '../../engine/library/importing.ts';
import { listJobs } from '../../engine/library/summaries.ts';
import { ON_WINDOWS } from '../support/sandbox.ts';
import { codeJob, copyJob, filesIn, shelf, TELLTALE, zipOf } from './support.ts';

const names = async (library) => (await listJobs(library, () => [])).map(({ name }) => name);

describe('layouts', () => {
  test.each([
    ['tools.zip', 'copy.xml'],
    ['tools (1).ZIP', 'tools/copy.xml'],
    ['tools-1.4.0-SNAPSHOT.jar', 'META-INF/batch-jobs/copy.xml'],
    ['tools.war', 'WEB-INF/classes/META-INF/batch-jobs/copy.xml'],
    ['tools-2.0.jar', 'BOOT-INF/classes/META-INF/batch-jobs/copy.xml'],
    ['tools.zip', 'tools-main/src/main/resources/META-INF/batch-jobs/copy.xml'],
  ])('%s with %s', async (archive, path) => {
    const box = shelf({ [archive]: await zipOf({ [path]: copyJob(), '__MACOSX/._copy.xml': '\0' }) });
    await importPackage(box.library, box.path(archive));
    expect(box.library.find('copy')).toMatchObject({ name: 'tools/copy', jobName: 'copy', trusted: true });
  });

  test('a folder brings neither hidden files nor the workspace, and other XML is not a job', async () => {
    const box = shelf({
      'copy.xml': copyJob(),
      'pom.xml': '<project/>',
      'staff.xml': '<jobs><job/></jobs>',
      '.env': 'x',
    });
    const owner = await importPackage(box.library, box.folder, { name: 'all' });
    expect(Object.keys(filesIn(owner.root))).toEqual(['copy.xml', 'pom.xml', 'staff.xml']);
    expect(await names(box.library)).toEqual(['all/copy']);
  });

  test('a single file brings its artifacts, and nothing else that lies beside it', async () => {
    const box = shelf({
      'job.xml': codeJob(),
      'artifacts/Hello.ts': TELLTALE,
      'artifacts/help.ts': '',
      'pay.csv': '1',
    });
    const owner = await importPackage(box.library, box.path('job.xml'));
    expect(owner.name).toBe('hello');
    expect(Object.keys(filesIn(owner.root)).sort()).toEqual(['artifacts/Hello.ts', 'artifacts/help.ts', 'job.xml']);
  });

  test('files that share a job id go by their own names', async () => {
    const box = shelf({ 'p/daily.xml': copyJob('job1'), 'p/weekly.xml': copyJob('job1') });
    await importPackage(box.library, box.path('p'));
    expect(await names(box.library)).toEqual(['p/daily', 'p/weekly']);
    expect(() => box.library.find('job1')).toThrow('p/daily, p/weekly');
  });
});

describe('versions and names', () => {
  test('importing again makes a version with the same key, and leaves the files of a run in progress', async () => {
    const box = shelf({ 'p/copy.xml': copyJob() });
    await importPackage(box.library, box.path('p'));
    const first = box.library.find('copy');
    box.write('p/copy.xml', `<!-- Second. -->${copyJob()}`);
    expect((await importPackage(box.library, box.path('p'))).entry.version).toBe(2);
    const second = box.library.find('copy');
    expect(second.key).toBe(first.key);
    expect(box.read(second.file)).toContain('Second');
    expect(box.read(first.file)).toBe(copyJob());
  });

  test('imports at the same moment each get a version', async () => {
    const box = shelf({ 'p/copy.xml': copyJob() });
    const all = await Promise.all([1, 2, 3].map(() => importPackage(box.library, box.path('p'))));
    expect(all.map(({ entry }) => entry.version)).toEqual([1, 2, 3]);
  });

  test('two packages may hold a job of one name', async () => {
    const box = shelf({ 'north/copy.xml': copyJob(), 'south/copy.xml': copyJob() });
    for (const name of ['north', 'south']) await importPackage(box.library, box.path(name));
    expect(() => box.library.find('copy')).toThrow(/north\/copy, south\/copy/);
    expect(box.library.find('north/copy').key).not.toBe(box.library.find('south/copy').key);
    expect(box.library.find('west/copy')).toBeUndefined();
  });

  test('an unrelated package of the same name does not replace the first', async () => {
    const box = shelf({ 'a/jobs/one.xml': copyJob('one'), 'b/jobs/two.xml': copyJob('two') });
    for (const name of ['a/jobs', 'b/jobs', 'b/jobs']) await importPackage(box.library, box.path(name));
    expect(await names(box.library)).toEqual(['jobs/one', 'jobs-2/two']);
  });

  test('a name cannot lead out of the library', async () => {
    const box = shelf({ 'p/copy.xml': copyJob(), 'p/stepwell.json': '{"name": "../../Отчёт за май"}' });
    const owner = await importPackage(box.library, box.path('p'));
    expect(owner.folder).toBe(join(box.workspace, 'library', 'Отчёт-за-май'));
  });

  test('an export keeps its files and its name, whatever the archive is called', async () => {
    const from = shelf({ 'p/hello.xml': codeJob(), 'p/artifacts/Hello.ts': TELLTALE, 'p/数据/é.csv': 'a\r\n1' });
    const owner = await importPackage(from.library, from.path('p'), { trust: true });
    await exportPackage(from.library, owner, from.path('out/for Anna.zip'));
    const to = shelf();
    const copy = await importPackage(to.library, from.path('out/for Anna.zip'));
    expect([copy.name, copy.judge().trusted]).toEqual(['p', false]);
    expect(filesIn(copy.root)).toEqual(filesIn(from.path('p')));
    await expect(exportPackage(from.library, owner, from.path('p/hello.xml'))).rejects.toThrow('.zip');
  });
});

describe('a bad package is refused, and the library stays as it was', () => {
  const good = { 'copy.xml': copyJob() };
  const patched = async (entries, from, to) =>
    Buffer.from((await zipOf(entries)).toString('latin1').replaceAll(from, to), 'latin1');
  const edited = async (edit) => {
    const bytes = await zipOf(good);
    edit(bytes, bytes.indexOf('PK\x01\x02', 0, 'latin1'));
    return bytes;
  };
  const withEntity = (entity) => zipOf({ ...good, 'e.xml': `<!DOCTYPE job [${entity}]>${copyJob('&a;')}` });

  test.each([
    ['an entry that climbs out', () => patched({ ...good, 'xx/xx/out': '' }, 'xx/xx/', '../../'), /points outside/],
    ['the same with backslashes', () => patched({ ...good, 'xx/xx/out': '' }, 'xx/xx/', '..\\..\\'), /points outside/],
    ['an absolute entry', () => patched({ ...good, 'xno/out': '' }, 'xno/', '/no/'), /points outside/],
    ['a link', () => zipOf({ ...good, link: ['copy.xml', { mode: 0o120777 }] }), /"link" is a link/],
    ['two entries of one name', () => patched({ ...good, 'copz.xml': '' }, 'copz', 'copy'), /two entries/],
    ['changed content', () => patched(good, 'csvReader', 'csvLeader'), /checksum/],
    ['half an archive', async () => (await zipOf(good)).subarray(0, 200), /damaged/],
    ['an empty file', async () => Buffer.alloc(0), /damaged/],
    [
      'too many entries',
      () => edited((bytes) => bytes.writeUInt16LE(MAX_FILES + 1, bytes.length - 12)),
      /20,000 files/,
    ],
    [
      'too many bytes',
      () => edited((bytes, at) => (bytes.writeUInt16LE(8, at + 10), bytes.writeUInt32LE(MAX_BYTES + 1, at + 24))),
      /1 GB/,
    ],
    ['an entity that expands', () => withEntity('<!ENTITY b "x"><!ENTITY a "&b;&b;">'), /e\.xml, line 1: .*entities/],
    ['an entity that points outside', () => withEntity('<!ENTITY a SYSTEM "other.txt">'), /entities/],
    ['one malformed job of two', () => zipOf({ ...good, 'b.xml': '<job id="b">\n<step>' }), /p\.zip.b\.xml, line/],
    ['an invalid job', () => zipOf({ 'b.xml': copyJob().replace('"work"', '"work" next="no"') }), /"no"/],
    ['a bad stepwell.json', () => zipOf({ ...good, 'stepwell.json': '{' }), /p\.zip.stepwell\.json.*JSON/],
    ['no job', () => zipOf({ 'data.csv': '' }), /no job here/],
  ])('%s', async (_, make, message) => {
    const box = shelf({ 'p/copy.xml': copyJob(), 'p.zip': await make() });
    await importPackage(box.library, box.path('p'));
    const before = filesIn(box.folder);
    const error = await importPackage(box.library, box.path('p.zip')).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(Refusal);
    expect(messageOf(error)).toMatch(message);
    expect(messageOf(error)).not.toContain('scratch');
    expect(filesIn(box.folder)).toEqual(before);
    const problems = (await validateArchive(box.path('p.zip'))).flatMap((validation) => validation.problems);
    expect(problems.map(({ code }) => code)).toContain(error.code);
  });

  // On Windows, making a link to a file takes a privilege.
  test.skipIf(ON_WINDOWS)('a link in a folder', async () => {
    const box = shelf({ 'p/copy.xml': copyJob(), 'private.csv': '1' });
    fs.symlinkSync(box.path('private.csv'), box.path('p/data.csv'));
    await expect(importPackage(box.library, box.path('p'))).rejects.toThrow('"data.csv" is a link');
    expect(filesIn(box.workspace)).toEqual({});
  });
});

describe('links and removal', () => {
  test('a link shows each edit, stays listed when broken or gone, and removing it leaves the files', async () => {
    const box = shelf({ 'p/copy.xml': copyJob() });
    const owner = await linkPackage(box.library, box.path('p'));
    box.write('p/more.xml', copyJob('more'));
    box.write('p/copy.xml', '<job id="copy">\n<step>');
    const [broken, added] = await listJobs(box.library, () => []);
    expect(broken).toMatchObject({ name: 'p/copy', dialect: null, problems: [{ severity: 'error' }] });
    expect(added).toMatchObject({ name: 'p/more', problems: [] });
    fs.renameSync(box.path('p'), box.path('q'));
    expect(await listJobs(box.library, () => [])).toMatchObject([{ problems: [{ code: 'missing-file' }] }]);
    fs.renameSync(box.path('q'), box.path('p'));
    await removePackage(box.library, owner);
    expect([await names(box.library), box.exists('p/more.xml')]).toEqual([[], true]);
  });

  test('a copy whose files were deleted is listed as broken, beside the others', async () => {
    const box = shelf({ 'a/one.xml': copyJob('one'), 'b/two.xml': copyJob('two') });
    const { root } = await importPackage(box.library, box.path('a'));
    await importPackage(box.library, box.path('b'));
    fs.rmSync(root, { recursive: true });
    const [broken, sound] = await listJobs(box.library, () => []);
    expect([broken.problems[0].code, broken.trusted, sound.problems]).toEqual(['missing-file', false, []]);
    expect((await importPackage(box.library, box.path('a'))).name).toBe('a');
  });

  test('a package is not removed while it runs, nor with edits unless forced', async () => {
    const box = shelf({ 'p/copy.xml': copyJob() });
    const owner = await importPackage(box.library, box.path('p'));
    const running = [{ executionId: 4, jobName: 'copy', jobKey: box.library.find('copy').key }];
    await expect(removePackage(box.library, owner, { running })).rejects.toThrow('Execution 4');
    const saved = await saveSource(box.library, 'copy', copyJob('renamed'));
    expect(saved.job.id).toBe('renamed');
    await expect(removePackage(box.library, saved.owner)).rejects.toThrow('Export it');
    await removePackage(box.library, saved.owner, { force: true });
    expect(filesIn(box.workspace)).toEqual({});
  });

  test('a new build of a jar keeps the modules written for it, and has to be trusted', async () => {
    const box = shelf({ 'app-1.0.jar': await zipOf({ 'META-INF/batch-jobs/hello.xml': codeJob() }) });
    await importPackage(box.library, box.path('app-1.0.jar'));
    const [{ file }] = await addSkeletons(box.library, 'app');
    box.write(file, TELLTALE);
    const update = () =>
      importPackage(box.library, box.write('app-1.1.jar', box.bytes('app-1.0.jar')), { replace: 'unedited' });
    const next = await update();
    expect(filesIn(next.root)['artifacts/Hello.ts']).toBe(TELLTALE);
    expect([next.entry.version, next.missingArtifacts(), next.judge().trusted]).toEqual([2, [], false]);
    await saveSource(box.library, 'hello', `${codeJob()}<!-- mine -->`);
    // The file system's clock may lag behind that of the import.
    fs.utimesSync(next.jobs[0].file, new Date(), new Date(next.entry.importTime + 1000));
    await expect(update()).rejects.toMatchObject({ code: 'package-edited' });
  });
});
