import fs from 'node:fs/promises';
import { extname } from 'node:path';
import * as z from 'zod/mini';
import { Refusal } from '../../../engine/errors.ts';
import { publishFile } from '../../../engine/storage/publish-file.ts';
import type { Client } from '../client.ts';
import { operation } from '../operation.ts';
import { reportSubject } from '../operations/reports.ts';
import { pathFacts } from './folders.ts';
import { theme } from './preferences.ts';

const pathRequest = z.object({
  kind: z.enum(['open', 'save', 'folder']),
  title: z.string(),
  /** Where to start, and for `save` the name to suggest. */
  folder: z.optional(z.string()),
  name: z.optional(z.string()),
  /** In lower case, without dots. */
  extensions: z.optional(z.array(z.string())),
});

export type PathRequest = z.output<typeof pathRequest>;

/** What only a desktop can do. */
export interface Desktop {
  /** Null if the user gave up. */
  pickPath(request: PathRequest): Promise<string | null>;
  /** In the system's program for its type. Gives false if there is none. */
  open(path: string): Promise<boolean>;
  reveal(path: string): void;
  printToPdf(html: string): Promise<Uint8Array>;
  setTheme(chosen: z.output<typeof theme>): void;
}

export interface DesktopMenu {
  label: string;
  /** `keys` is spelt like `Mod+Shift+Enter`. */
  items: { id: string; label: string; keys?: string; enabled: boolean; separated?: boolean }[];
}

/** `window.desktop`: what passes between the page and its window, and cannot be a request. */
export interface DesktopBridge {
  /** Empty for a file that is not on disk. */
  pathOf(file: File): string;
  setMenus(menus: DesktopMenu[]): void;
  showWindow(): void;
  onCommand(listener: (id: string) => void): void;
  /** Files that the app is asked to open, from the start on. */
  onOpen(listener: (paths: string[]) => void): void;
}

/** A job chooses its outputs' names, and opening a script would run it. */
const DATA_FILE = /^\.(csv|tsv|txt|log|xlsx|jsonl?|xml|html?|pdf)$/i;

const ofPath = z.object({ path: z.string() });

async function existing(path: string): Promise<string> {
  if ((await pathFacts(path)).kind !== 'missing') return path;
  throw new Refusal('missing-file', 'This file has been moved or deleted.', { place: { file: path } });
}

// oxlint-disable-next-line typescript/explicit-function-return-type -- the table's own type is the contract
export function desktopOperations(desktop: Desktop) {
  return {
    pickPath: operation(pathRequest, (request, _client: Client) => desktop.pickPath(request)),
    /** Whatever cannot be opened is shown in its folder. */
    openFile: operation(ofPath, async ({ path }, _client: Client): Promise<void> => {
      await existing(path);
      if (!DATA_FILE.test(extname(path)) || !(await desktop.open(path))) desktop.reveal(path);
    }),
    revealFile: operation(ofPath, async ({ path }, _client: Client) => desktop.reveal(await existing(path))),
    savePdf: operation(z.extend(reportSubject, { file: z.string() }), async ({ file, ...subject }, client: Client) => {
      const pdf = await desktop.printToPdf((await client.call('previewReport', subject)).html);
      await publishFile(file, (draft) => fs.writeFile(draft, pdf));
    }),
    setTheme: operation(z.object({ theme }), (chosen, _client: Client) => desktop.setTheme(chosen.theme)),
  };
}

export type DesktopOperations = ReturnType<typeof desktopOperations>;
