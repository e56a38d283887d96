import fs from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import type { Library } from '../library/library.ts';
import { freeName } from '../wording.ts';
import type { Recipe, Source } from './recipe.ts';
import { freeJobName } from './shelf.ts';

const BAD_ROWS = 100;

/** A recipe that has all but its columns, which come from a sample. It replaces no file and no job. */
export function starterRecipe(input: Source, library: Library, workingFolder: string): Recipe {
  const single = fs.existsSync(input.path);
  const subject = single ? input.path : dirname(input.path);
  // A browser's drops are copied into the workspace, under a folder with no name worth having.
  const dropped = subject.startsWith(library.workspaceFolder + sep);
  const nameless = dropped && basename(dirname(subject)) === 'dropped';
  const stem = nameless ? 'merged' : single ? basename(subject).replace(/(?<=.)\.\w+(\.gz)?$/i, '') : basename(subject);
  const folder = dropped ? workingFolder : dirname(subject);
  const wanted = `${stem.replace(/[\\/:*?"<>|{}]/g, '-')}-result`;
  return {
    name: freeJobName(library, stem),
    input,
    columns: [],
    filters: [],
    summary: null,
    output: {
      format: 'xlsx',
      folder,
      name: freeName(wanted, (name) => fs.existsSync(join(folder, `${name}.xlsx`))),
      splitBy: null,
    },
    badRows: BAD_ROWS,
  };
}
