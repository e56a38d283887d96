import { call } from '../host/api.ts';
import { desktop } from '../host/desktop.ts';
import { baseName } from '../language/paths.ts';
import { useFilePicker } from '../stores/file-picker.ts';
import { useNotices } from '../stores/notices.ts';

async function download(path: string): Promise<void> {
  const pieces: Blob[] = [];
  for (let offset: number | null = 0; offset !== null;) {
    const piece: { data: string; next: number | null } = await call('readPiece', { path, offset });
    const text = atob(piece.data);
    const bytes = new Uint8Array(text.length);
    for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
    pieces.push(new Blob([bytes]));
    offset = piece.next;
  }
  const href = URL.createObjectURL(new Blob(pieces, { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: baseName(path) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A file of the host's in the user's own program. A browser gets there by way of a download. */
export const fileOpener = desktop
  ? { verb: 'Open', run: (path: string): Promise<unknown> => call('openFile', { path }) }
  : { verb: 'Download', run: download };

/** Where a file is: shown in its folder on the desktop, and on the clipboard in a browser. */
export const fileLocator = desktop
  ? { label: 'Show in folder', run: (path: string): Promise<unknown> => call('revealFile', { path }) }
  : { label: 'Copy path', run: (path: string): Promise<unknown> => useNotices().copy(path, 'Path') };

/** Asks where to save, has the host write there, and says that it did. `write` may give a list of the files it made. */
export async function saveAs(title: string, name: string, write: (path: string) => Promise<unknown>): Promise<void> {
  const extension = name.slice(name.lastIndexOf('.') + 1).toLowerCase();
  const safeName = name.replace(/[\\/:*?"<>|]/g, '-');
  const path = await useFilePicker().pick({ kind: 'save', title, name: safeName, extensions: [extension] });
  if (!path) return;
  const written = await write(path);
  const names = (Array.isArray(written) ? (written as string[]) : [path]).map(baseName);
  const action = { label: fileOpener.verb, run: () => fileOpener.run(path) };
  useNotices().tell({ tone: 'good', text: `Saved ${names.join(', ')}`, action });
}
