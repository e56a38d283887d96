import fs from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import yazl from 'yazl';
import { Library } from '../../engine/library/library.ts';
import { artifact, given, jsl } from '../support/hosted.ts';
import { sandbox, withSlashes } from '../support/sandbox.ts';

export const jobOf = (id, step) => jsl(id, `<step id="work">${step}</step>`);

export function copyJob(id = 'copy', { output = given('output'), writer = 'csvWriter', reader = 'csvReader' } = {}) {
  const parts = artifact('reader', reader, { path: given('input') }) + artifact('writer', writer, { path: output });
  return jobOf(id, `<chunk>${parts}</chunk>`);
}

export const codeJob = (id = 'hello') => jobOf(id, '<batchlet ref="Hello"/>');

/** Leaves a file behind as soon as it is loaded. */
export const TELLTALE = `import fs from 'node:fs';
fs.writeFileSync('ran.txt', 'loaded');
export default class Hello { process() {} }`;

/** Each entry is its content, or `[content, yazl's options]`. */
export function zipOf(entries) {
  const zip = new yazl.ZipFile();
  for (const [name, entry] of Object.entries(entries)) {
    const [content, options] = Array.isArray(entry) ? entry : [entry];
    zip.addBuffer(Buffer.from(content), name, { compress: false, ...options });
  }
  zip.end();
  return buffer(zip.outputStream);
}

export function shelf(files = {}) {
  const box = sandbox(files);
  fs.mkdirSync(box.workspace);
  return { ...box, library: new Library(box.workspace) };
}

/** Every file under a folder, with its text. */
export function filesIn(folder) {
  const names = fs.readdirSync(folder, { recursive: true }).filter((name) => fs.statSync(join(folder, name)).isFile());
  return Object.fromEntries(names.map((name) => [withSlashes(name), fs.readFileSync(join(folder, name), 'latin1')]));
}
