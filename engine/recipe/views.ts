import type { FileColumn, Recipe } from './recipe.ts';

export type { FileColumn, LookupColumn, Recipe, RecipeColumn, RowFilter, Source, Total } from './recipe.ts';

export interface SampledFile {
  path: string;
  /** Of delimited text; empty where it has one column. */
  delimiter?: string;
  sheet?: string;
  /** Titles and the like above the header. */
  linesAbove: number;
  /** Against the columns that most files have. */
  lacks: string[];
  extra: string[];
  /** Why it cannot be read. */
  problem?: { code: string; message: string };
}

export interface SampledRow {
  file: string;
  line: number;
  cells: string[];
  /** Why it is a bad row, and the index of the cell to blame if there is one. */
  fault?: { reason: string; cell?: number };
}

/** Values that can be read in two ways, and the reader's property that settles it. */
export interface SpellingQuestion {
  setting: 'usualDateOrder' | 'usualDecimalMark';
  /** The columns that it concerns, with the type that an answer gives each. */
  columns: { source: string; type: FileColumn['type'] }[];
  example: string;
  /** The file that has the example. */
  file: string;
  answers: { value: string; reading: string }[];
}

/** The first rows of a file, or of each file of a pattern, as the job's reader gives them. */
export interface SourceSample {
  /** Only the first so many of `fileCount`. */
  files: SampledFile[];
  fileCount: number;
  bytes: number;
  columns: FileColumn[];
  rows: SampledRow[];
  questions: SpellingQuestion[];
  sheets: string[];
  /** The names of data files in the folder of a pattern that it does not match. */
  leftOut: string[];
  /** The first lines of a text file as they stand: of the first that has a problem, if one has. */
  head: string[];
}

export interface InputSample {
  names: string[];
  rows: SampledRow[];
  /** Why some or all of it cannot be read. */
  problem?: string;
}

export interface RecipeProblem {
  /** The id of a column, filter or total; or `columns`, `summary`, `name`, `folder`, `fileName` or `splitBy`. */
  about: string;
  message: string;
  /** The position in a formula, from 0. */
  at?: number;
}

export interface TextTable {
  columns: string[];
  rows: string[][];
}

/** What a recipe makes of the sample. */
export interface ShapedSample {
  problems: RecipeProblem[];
  columns: string[];
  rows: (SampledRow & { outcome: 'written' | 'filtered' | 'rejected' })[];
  /** For each added column, by id: what some rows give it, and what comes out. */
  examples: Record<string, { from: string; to: string }[]>;
  totals: TextTable | null;
}

export interface OutputPlan {
  problems: RecipeProblem[];
  /** It may hold `{column}`. */
  path: string;
  /** Where the rows behind a summary go. */
  details: string | null;
  /** The files that a run would replace. */
  replaces: string[];
}

export interface SavedRecipe {
  recipe: Recipe;
  /** The job's XML has been changed since, which saving would undo. */
  sourceEdited: boolean;
}
