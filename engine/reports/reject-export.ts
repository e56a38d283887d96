import fs from 'node:fs';
import { basename, isAbsolute, join, resolve } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import type { Preamble } from '../artifacts/built-in.ts';
import { isGzip } from '../artifacts/files/paths.ts';
import { extensionOf } from '../artifacts/formats/by-extension.ts';
import { Refusal } from '../errors.ts';
import { filesOf } from '../instance/files.ts';
import { readPreambles } from '../instance/preambles.ts';
import { streamRejects } from '../instance/rejects.ts';
import { publishFile } from '../storage/publish-file.ts';
import { freeName, safeName } from '../wording.ts';
import { layoutOf, type RejectLayout } from './reject-layouts.ts';
import { assertNotAmong, inBlocks } from './saving.ts';

export interface RejectExport {
  file: string;
  step: string;
  rows: number;
}

/** The rejects of one step that can share a file. */
interface Group {
  step: string;
  inputs: Set<string | null>;
  layout: RejectLayout;
  rows: number;
}

async function groupsOf(instanceFolder: string, onlyStep: string | undefined): Promise<Group[]> {
  const groups = new Map<string, Group>();
  const preambles = new Map<string, Map<string, Preamble>>();
  let current: { step: string; file: string | null; group: Group } | undefined;
  for await (const { step, file } of streamRejects(instanceFolder, { step: onlyStep })) {
    if (current?.step !== step || current.file !== file) {
      if (!preambles.has(step)) preambles.set(step, readPreambles(instanceFolder, step));
      const layout = layoutOf(preambles.get(step)!.get(file ?? ''));
      const key = JSON.stringify([step, layout.key]);
      if (!groups.has(key)) groups.set(key, { step, inputs: new Set(), layout, rows: 0 });
      current = { step, file, group: groups.get(key)! };
      current.group.inputs.add(file);
    }
    current.group.rows++;
  }
  return [...groups.values()];
}

async function* rawsOf(instanceFolder: string, { step, inputs, rows }: Group): AsyncGenerator<string> {
  let left = rows;
  for await (const { file, raw } of streamRejects(instanceFolder, { step })) {
    if (!inputs.has(file)) continue;
    yield raw;
    if (--left === 0) return;
  }
}

function split(path: string): [stem: string, extension: string] {
  const extension = /(\.\w+)?(\.gz)?$/i.exec(basename(path))![0];
  return [path.slice(0, path.length - extension.length), extension];
}

/** A name that the user did not give never replaces a file: it may hold their corrections. */
function freePath([stem, extension]: [string, string]): string {
  return freeName(stem, (name) => fs.existsSync(name + extension)) + extension;
}

function ownName({ step, inputs, layout }: Group, folder: string): [string, string] {
  const [first] = inputs;
  const [stem, extension] = split(basename(first ?? '').replace(/\.gz$| \[.*\]$/i, ''));
  return [
    join(folder, `${inputs.size === 1 && isAbsolute(first ?? '') ? stem : safeName(step)}-rejects`),
    layout.extension ?? extension,
  ];
}

function assertFits(file: string, { layout }: Group): void {
  if (layout.extension === '.jsonl' && ['csv', 'tsv', 'xml', 'parquet'].includes(extensionOf(file))) {
    const message = 'These rows have no text layout of their own, and are saved as JSON Lines. End the name in .jsonl.';
    throw new Refusal('bad-extension', message, { place: { file } });
  }
  const isWorkbook = (name = ''): boolean => /\.xlsx$/i.test(name);
  if (isWorkbook(file) === isWorkbook(layout.extension)) return;
  const remedy = isWorkbook(file)
    ? 'These rows did not come from a workbook. Give the name the extension of their input, or save a report as .xlsx.'
    : 'These rows came from a workbook. End the name in .xlsx.';
  throw new Refusal('bad-extension', remedy, { place: { file } });
}

/** Saves rejected rows as they stood in their input. Gives no file if there are none. */
export async function exportRejects(
  instanceFolder: string,
  { step, file, folder }: { step?: string; file?: string; folder: string },
): Promise<RejectExport[]> {
  const chosen = file === undefined ? undefined : resolve(folder, file);
  const groups = await groupsOf(instanceFolder, step);
  if (chosen && groups.length > 0) {
    assertNotAmong(chosen, filesOf(instanceFolder));
    assertFits(chosen, groups[0]);
  }
  const saved: RejectExport[] = [];
  for (const group of groups) {
    const [stem, extension] = ownName(group, folder);
    const target = chosen && saved.length === 0 ? chosen : freePath([chosen ? split(chosen)[0] : stem, extension]);
    const bytes = Readable.from(inBlocks(group.layout.write(() => rawsOf(instanceFolder, group))));
    await publishFile(target, (draft) =>
      pipeline([bytes, ...(isGzip(target) ? [createGzip()] : []), fs.createWriteStream(draft)]),
    );
    saved.push({ file: target, step: group.step, rows: group.rows });
  }
  return saved;
}
