import { onScopeDispose, shallowReactive, shallowRef } from 'vue';
import { call } from '../host/api.ts';
import { desktop } from '../host/desktop.ts';

const PIECE_BYTES = 2 ** 19;

export interface DropHandler {
  /** Finishes the sentence "Drop…" while files are dragged over the window. */
  hint: string;
  /** Gives false to pass on paths that are not its kind. */
  take(paths: string[]): Promise<boolean>;
}

export const dropHandlers = shallowReactive(new Set<DropHandler>());
/** The file that is being copied to the host. */
export const copying = shallowRef<{ name: string; fraction: number }>();

/** Offers what is dropped on the window to a handler, for as long as the calling component lives. */
export function useDropHandler(handler: DropHandler): void {
  dropHandlers.add(handler);
  onScopeDispose(() => dropHandlers.delete(handler));
}

async function base64Of(blob: Blob): Promise<string> {
  const reader = new FileReader();
  await new Promise((done, fail) => {
    reader.addEventListener('load', done);
    reader.addEventListener('error', () => fail(reader.error));
    reader.readAsDataURL(blob);
  });
  return (reader.result as string).split(';base64,')[1] ?? '';
}

async function* filesIn(entry: FileSystemEntry): AsyncGenerator<[name: string, file: File]> {
  if (entry.isFile) {
    yield [entry.fullPath.slice(1), await new Promise((done, fail) => (entry as FileSystemFileEntry).file(done, fail))];
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  for (;;) {
    const children = await new Promise<FileSystemEntry[]>((done, fail) => reader.readEntries(done, fail));
    if (children.length === 0) return;
    for (const child of children) yield* filesIn(child);
  }
}

/** Gives the host's path for the first part of `name`: the file itself, or the folder that was dropped. */
async function upload(drop: string, name: string, file: File): Promise<string> {
  for (let offset = 0; ; offset += PIECE_BYTES) {
    copying.value = { name, fraction: offset / (file.size || 1) };
    const data = await base64Of(file.slice(offset, offset + PIECE_BYTES));
    const { path } = await call('receiveDrop', { drop, name, offset, data });
    if (offset + PIECE_BYTES >= file.size) return path;
  }
}

/**
 * The host's paths for what was dropped. A browser tells no paths, so there the files are copied into the workspace.
 * Call it while the event is being handled: after that the browser empties `transfer`.
 */
export async function droppedPaths(transfer: DataTransfer): Promise<string[]> {
  if (desktop) return [...transfer.files].map((file) => desktop!.pathOf(file)).filter(Boolean);
  const items = [...transfer.items].filter(({ kind }) => kind === 'file');
  const dropped = items.map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile()! }));
  const drop = crypto.randomUUID();
  const paths = new Set<string>();
  try {
    for (const { entry, file } of dropped) {
      const files = entry?.isDirectory ? filesIn(entry) : [[file.name, file] as const];
      for await (const [name, content] of files) paths.add(await upload(drop, name, content));
    }
  } finally {
    copying.value = undefined;
  }
  return [...paths];
}
