import fs from 'node:fs';
import { basename, dirname, extname, join, parse, relative, sep } from 'node:path';
import { explainFileError, StepwellError } from '../../errors.ts';
import { makeFolder, replaceFile, syncFile, syncFolder } from '../../storage/disk.ts';
import { sameStamp, stampOf } from '../../storage/fingerprint.ts';
import type { BuiltInContext, InputState } from '../built-in.ts';
import { isFolder, realPath } from '../files/paths.ts';
import { stagingPath } from '../files/target.ts';
import type { Batchlet } from '../interfaces.ts';
import type { FilesSettings } from './declarations.ts';
import {
  isWithin,
  physicalPath,
  refuseClearing,
  refuseRoot,
  type Selection,
  selectFiles,
  unsafePath,
} from './file-selection.ts';
import { copyFile, moveFile, planTransfers, type Route, type Transfer } from './file-transfers.ts';

const MAX_ENTRIES = 100_000;
const MAX_UNPACKED_GB = 100;
const DONE = { copy: 'Copied', move: 'Moved', delete: 'Deleted', zip: 'Zipped', unzip: 'Unzipped' };

function checkArchiveSize(archive: string, entries: number, bytes: number, room: number): void {
  const excess =
    (entries > MAX_ENTRIES && `holds more than ${MAX_ENTRIES.toLocaleString('en')} entries`) ||
    (bytes > MAX_UNPACKED_GB * 2 ** 30 && `unpacks to more than ${MAX_UNPACKED_GB} GB`) ||
    (bytes > room && 'unpacks to more than the disk has free');
  if (excess) throw new StepwellError('archive-too-large', `This archive ${excess}.`, { place: { file: archive } });
}

export class FilesBatchlet implements Batchlet {
  /** The sources as they were found, by which the launcher knows tonight's files from last night's. */
  private inputs: InputState[] = [];

  constructor(
    private readonly settings: FilesSettings,
    private readonly context: BuiltInContext,
  ) {}

  async process(): Promise<void> {
    const { action, from, to } = this.settings;
    try {
      this.checkPaths();
      const actions = { copy: this.copy, move: this.move, delete: this.delete, zip: this.zip, unzip: this.unzip };
      const count = await actions[action].call(this);
      this.context.signal.throwIfAborted();
      for (const input of this.inputs) this.context.recordInput(input);
      this.context.note(`${DONE[action]} ${count} ${count === 1 ? 'file' : 'files'}: ${from}${to ? ` to ${to}` : ''}.`);
    } catch (error) {
      throw explainFileError(error, (error as NodeJS.ErrnoException).path ?? to);
    }
  }

  private checkPaths(): void {
    const { action, from, to } = this.settings;
    for (const name of ['from', 'to']) {
      if (this.context.properties[name]?.trim() === '') throw unsafePath(`The property "${name}" is blank.`, from);
    }
    if (action === 'delete' ? to !== undefined : to === undefined) {
      const message = to ? 'delete takes no property "to". Did you mean move?' : `${action} needs the property "to".`;
      throw new StepwellError('bad-property', message);
    }
    refuseRoot(from, this.context.properties.from);
    if (to) refuseRoot(to, this.context.properties.to);
    if (action === 'move' || action === 'delete') refuseClearing(from, this.context);
  }

  /** What an earlier run put in `to` is not taken again. */
  private async select({ required }: { required: boolean }): Promise<Selection> {
    const { action, from, to, optional } = this.settings;
    const selection = await selectFiles(from, this.context);
    if (to && selection.kind !== 'file' && !isWithin(to, selection.base) && (action === 'zip' || isFolder(to))) {
      selection.files = selection.files.filter((file) => !isWithin(to, file));
    }
    if (selection.files.length === 0 && required && !optional) {
      const message = 'No file matches this path. Check it, or set "optional" to true if there may be none.';
      throw new StepwellError('missing-file', message, { place: { file: from } });
    }
    this.inputs = selection.files.map((path) => ({ path, stamp: stampOf(path)! }));
    return selection;
  }

  private routes({ kind, base, files }: Selection): Route[] {
    const to = this.settings.to!;
    const looksLikeFile = extname(to) !== '' ? /[a-z]/i.test(extname(to)) : kind === 'file' && !extname(files[0]);
    const intoFolder =
      kind === 'folder' ||
      /[\\/]$/.test(this.context.properties.to) ||
      (fs.existsSync(to) ? isFolder(to) : !looksLikeFile);
    if (!intoFolder && files.length > 1) {
      const message = `${files.length} files match "from", but "to" names one file. End it with / to name a folder.`;
      throw new StepwellError('bad-property', message, { place: { file: to } });
    }
    return files.map((from) => ({ from, to: intoFolder ? join(to, relative(base, from)) : to }));
  }

  private async copy(): Promise<number> {
    const transfers = await planTransfers(this.routes(await this.select({ required: true })), this.settings.existing);
    for (const transfer of transfers) {
      this.context.signal.throwIfAborted();
      await copyFile(transfer, this.context);
    }
    return transfers.length;
  }

  /**
   * Moves and deletions follow a list that is stored first, so that a resume finishes the same list and leaves alone
   * the files that have arrived since.
   */
  private async following<Item extends Pick<Transfer, 'from' | 'source'>>(
    plan: () => Promise<Item[]>,
    carryOut: (item: Item) => Promise<void>,
  ): Promise<number> {
    const { scratchFolder, signal } = this.context;
    const path = join(scratchFolder, 'files.json');
    const key = JSON.stringify(this.settings);
    const stored: { key: string; items: Item[] } | null =
      fs.existsSync(path) && JSON.parse(fs.readFileSync(path, 'utf8'));
    const items = stored?.key === key ? stored.items : await plan();
    makeFolder(scratchFolder, 0o700);
    replaceFile(path, JSON.stringify({ key, items }));
    this.inputs = items.flatMap(({ from, source }) => (source ? { path: from, stamp: source } : []));
    for (const item of items) {
      await new Promise(setImmediate);
      signal.throwIfAborted();
      await carryOut(item);
    }
    return items.length;
  }

  private move(): Promise<number> {
    return this.following(
      async () => planTransfers(this.routes(await this.select({ required: true })), this.settings.existing),
      async (transfer) => {
        const target = stampOf(transfer.to);
        const source = stampOf(transfer.from);
        if (target && !sameStamp(source, transfer.source) && (!source || !sameStamp(target, transfer.replaces))) return;
        await moveFile(transfer, this.context);
      },
    );
  }

  private delete(): Promise<number> {
    const { from, recursive } = this.settings;
    if (isFolder(from) && !recursive) {
      throw unsafePath('This is a folder. To delete it with all that it holds, set "recursive" to true.', from);
    }
    if (isFolder(from) && dirname(from) === parse(from).root)
      throw unsafePath('This folder is at the top of a disk.', from);
    return this.following(
      async () =>
        isFolder(from)
          ? [{ from, source: null }]
          : (await this.select({ required: false })).files.map((file) => ({ from: file, source: stampOf(file) })),
      async ({ from: path, source }) => {
        if (!fs.existsSync(path)) return;
        if (source && !sameStamp(stampOf(path), source)) {
          return this.context.note(`${path} was kept: it has changed since the step began.`);
        }
        await fs.promises.rm(path, { recursive: source === null });
        syncFolder(dirname(path));
      },
    );
  }

  private async zip(): Promise<number> {
    const { base, files } = await this.select({ required: true });
    if (files.length === 0) return 0;
    const to = this.settings.to!;
    if (files.some((file) => physicalPath(file) === physicalPath(to))) {
      throw new StepwellError('bad-property', 'An archive cannot hold itself.', { place: { file: to } });
    }
    const { zip } = await import('../../storage/zip.ts');
    await this.deliver(dirname(to), async (drafts) => {
      const names = files.map((file) => relative(base, file).replaceAll(sep, '/'));
      await zip(base, names, join(drafts, 'archive'), { signal: this.context.signal });
      return [{ from: join(drafts, 'archive'), to }];
    });
    return files.length;
  }

  private async unzip(): Promise<number> {
    const { files } = await this.select({ required: true });
    const folder = this.settings.to!;
    const { unzip } = await import('../../storage/zip.ts');
    return this.deliver(folder, async (drafts) => {
      const routes: Route[] = [];
      for (const [index, archive] of files.entries()) {
        const { bavail, bsize } = fs.statfsSync(drafts);
        const { names } = await unzip(archive, join(drafts, String(index)), {
          checkSize: (entries, bytes) => checkArchiveSize(archive, entries, bytes, bavail * bsize),
          leaveOut: (name) => name.startsWith('__MACOSX/') || basename(name) === '.DS_Store',
          signal: this.context.signal,
        });
        for (const name of names) routes.push({ from: join(drafts, String(index), name), to: join(folder, name) });
      }
      const escaping = routes.find(({ to }) => !isWithin(realPath(folder), physicalPath(to)));
      if (escaping) {
        const message = `A link would take this entry outside ${folder}. Unzip into another folder.`;
        throw new StepwellError('unsafe-archive', message, { place: { file: escaping.to } });
      }
      return routes;
    });
  }

  /** Makes files in a hidden folder, and gives them their names only once all are complete. */
  private async deliver(folder: string, make: (drafts: string) => Promise<Route[]>): Promise<number> {
    const drafts = stagingPath(join(folder, this.settings.action), this.context);
    fs.rmSync(drafts, { recursive: true, force: true });
    makeFolder(drafts);
    try {
      const transfers = await planTransfers(await make(drafts), this.settings.existing);
      for (const transfer of transfers) {
        syncFile(transfer.from);
        await moveFile(transfer, this.context);
      }
      return transfers.length;
    } finally {
      fs.rmSync(drafts, { recursive: true, force: true });
    }
  }
}
