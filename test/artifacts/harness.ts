import fs from 'node:fs';
import { findBuiltIn } from '../../engine/artifacts/catalog.ts';
import { settingsOf } from '../../engine/artifacts/settings.ts';
import { DataError, messageOf } from '../../engine/errors.ts';
import { sandbox } from '../support/sandbox.ts';

/** Checkpoints travel between processes as JSON. */
export const stored = (value) => JSON.parse(JSON.stringify(value));

/** A row's cells by name, as text. */
export const textsOf = (row) => Object.fromEntries(row.columns.names.map((name, index) => [name, row.text(index)]));

/** The next row, or the `DataError` in its place; null at the end. */
export async function nextEntry(reader) {
  try {
    return await reader.readItem();
  } catch (error) {
    if (error instanceof DataError) return error;
    throw error;
  }
}

/** The message of the failure that a promise must end in. */
export const failureOf = (promise) =>
  promise.then(() => {
    throw new Error('It did not fail.');
  }, messageOf);

/** A sandbox in which built-ins run in this process, with no runtime around them. `given` overrides their context. */
export function harness(files = {}, given = {}) {
  const box = sandbox(files);
  const notes = [];

  async function create(ref, properties, overrides = {}) {
    const context = {
      properties,
      job: { parameters: {}, properties: {} },
      step: { stepName: 'step' },
      signal: new AbortController().signal,
      workingFolder: box.folder,
      clock: 0,
      stagingTag: 'test',
      scratchFolder: box.path(`.scratch/${overrides.partition?.index ?? 'step'}`),
      partition: null,
      stepReader: null,
      expectedColumns: () => [],
      declaredFiles: () => [],
      create: (other, itsProperties, expected) =>
        create(other, itsProperties, expected ? { expectedColumns: () => expected } : overrides),
      note: (text) => notes.push(text),
      recordInput() {},
      ...given,
      ...overrides,
    };
    const declaration = findBuiltIn(ref);
    return declaration.create(settingsOf(declaration, { ref, properties, place: {} }, box.folder), context);
  }

  /** Reads to the end. `texts` has each row's cells by name. */
  async function read(ref, properties, overrides = {}, from = null) {
    const reader = await create(ref, properties, overrides);
    try {
      await reader.open(from);
      const entries = [];
      for (let entry; (entry = await nextEntry(reader));) entries.push(entry);
      reader.mark();
      const checkpoint = stored(reader.seal());
      const rows = entries.filter((entry) => !(entry instanceof DataError));
      const rejects = entries.filter((entry) => entry instanceof DataError);
      const { columns } = reader;
      return {
        entries,
        rows,
        texts: rows.map(textsOf),
        rejects,
        columns,
        checkpoint,
        passedOver: checkpoint.passedOver,
      };
    } finally {
      await reader.close();
    }
  }

  /** Stages the items as one chunk, and gives the final checkpoint. */
  async function stage(ref, properties, items, columns = null, overrides = {}) {
    const writer = await create(ref, properties, overrides);
    try {
      await writer.open(null, columns);
      await writer.writeItems(items);
      writer.mark();
      return stored(await writer.seal());
    } finally {
      await writer.close();
    }
  }

  /** Assembles the outputs, and does the runtime's part: renames them, and removes the staging. */
  async function publish(ref, properties, pieces) {
    const publications = await (await create(ref, properties)).assemble(pieces);
    for (const { path, target } of publications) fs.renameSync(path, target);
    for (const { path } of pieces.flatMap(({ staged }) => staged)) fs.rmSync(path, { force: true });
    return publications;
  }

  async function write(ref, properties, items, columns = null) {
    return publish(ref, properties, [await stage(ref, properties, items, columns)]);
  }

  return { box, notes, create, read, stage, publish, write };
}
