import fs from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { replaceFile } from '../../../engine/storage/disk.ts';

export const theme = z.enum(['system', 'light', 'dark']);

export const preferenceFields = {
  theme: z.optional(theme),
  lastFolder: z.optional(z.string()),
};

const stored = z.object({
  ...preferenceFields,
  /** Failed executions that the user has been told of. */
  acknowledged: z.optional(z.array(z.int())),
});

type Stored = z.output<typeof stored>;

const fileIn = (workspace: string): string => join(workspace, 'app.json');

/** Nothing rests on this file, so one that is missing or damaged reads as empty. */
export function readPreferences(workspace: string): Stored {
  try {
    return stored.parse(JSON.parse(fs.readFileSync(fileIn(workspace), 'utf8')));
  } catch {
    return {};
  }
}

export function changePreferences(workspace: string, changes: Stored): void {
  replaceFile(fileIn(workspace), JSON.stringify({ ...readPreferences(workspace), ...changes }));
}
