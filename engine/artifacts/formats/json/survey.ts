import { StepwellError } from '../../../errors.ts';
import type { Spelling } from '../../../rows/columns.ts';
import { didYouMean } from '../../../suggestion.ts';
import { namesFound } from '../../files/header.ts';
import type { InputFile } from '../../files/input-file.ts';
import { textBatches } from '../../files/text-batches.ts';
import type { JsonReaderSettings } from './declarations.ts';
import { blockOf, JsonRow } from './json-row.ts';
import { FAILED, JsonScanner, OPEN_OBJECT } from './scanner.ts';
import { MAX_COLUMNS, Shapes } from './shapes.ts';
import { DocumentWalker, lineWalker, TOP, type Walker } from './walker.ts';

// A key may first appear in the last record, and a table needs its header before its first row. So a file is read
// through once before any of it is handed out.

const SAMPLE_ROWS = 200;
const HEAD_BYTES = 1 << 18;
const USUAL_LISTS = /(^|\.)(data|items|records|results|rows|values?)$/i;

export const TOO_LONG = {
  tooLong: 'Check it for a missing quote or bracket; or, if it holds the records, set "records".',
};

export interface Outline {
  lines: boolean;
  path: string;
  /** What is open around a record, for a resume. */
  nesting: ReturnType<DocumentWalker['nesting']>;
  /** Whether there are objects among the records, so that any other value is a bad record. */
  objects: boolean;
  names: readonly string[];
  spelling: Spelling;
}

/** What was found in one list. Objects are surveyed apart from other values. */
interface List {
  objects?: Values;
  others?: Values;
  nesting: Outline['nesting'];
}

interface Values {
  shapes: Shapes;
  sample: string[][];
}

interface Findings {
  lists: Map<string, List>;
  /** The paths of the members of the objects around the lists. */
  members: string[];
}

export function isLinesName(path: string): boolean {
  return /\.(jsonl|ndjson|ldjson|jsonlines)(\.gz)?$/i.test(path);
}

function holdsLines(head: string, path: string): boolean {
  // A list of objects, or an object spread over lines, is a document whatever the file is called.
  if (/^(\[\s*[{\]]|[[{][ \t]*[\r\n])/.test(head)) return false;
  if (isLinesName(path)) return true;
  const [, first, rest] = /^([^\r\n]*)\s*(.?)/.exec(head)!;
  return rest === first[0] && new JsonScanner(Buffer.from(first)).record(0) !== FAILED;
}

/** Gives undefined if `giveUp` says so first. */
async function look(
  file: InputFile,
  walker: Walker,
  { flatten, records }: JsonReaderSettings,
  giveUp?: () => boolean,
): Promise<Findings | undefined> {
  const lists = new Map<string, List>();
  const members: string[] = [];
  const listAt = (path: string): List => lists.get(path) ?? lists.set(path, { nesting: [] }).get(path)!;
  let surveyed = 0;
  const windows = textBatches(
    file.fromStart(),
    (window) => {
      const block = blockOf(file.path, window, flatten);
      const { scanner } = block;
      const used = walker.walk(window, scanner, {
        member(path, isList) {
          if (members.length < MAX_COLUMNS) members.push(path);
          if (isList && (lists.size < MAX_COLUMNS || path === records)) listAt(path);
        },
        record(path, start, end, base) {
          const list = path === TOP ? listAt(path) : lists.get(path);
          if (!list || (records !== undefined && path !== records)) return;
          const kind = window.bytes[start] === OPEN_OBJECT ? 'objects' : 'others';
          if (!list[kind] && walker instanceof DocumentWalker) list.nesting = walker.nesting();
          const { shapes, sample } = (list[kind] ??= { shapes: new Shapes(flatten), sample: [] });
          const shape = shapes.of(scanner, start, base);
          if (sample.length === SAMPLE_ROWS) return;
          // Only strings have a spelling of their own.
          const row = new JsonRow(block, shapes.columns, shape, base, start, end);
          sample.push(row.columns.names.map((_, index) => (row.kind(index) === 'text' ? row.text(index) : '')));
        },
      });
      surveyed += used;
      return { entries: [], ends: [], used };
    },
    TOO_LONG,
  );
  for await (const { release } of windows) {
    release?.();
    if (giveUp?.()) return undefined;
    if (surveyed > file.surveyLimit) break;
    await new Promise(setImmediate);
  }
  return { lists, members };
}

/** The list that holds the records of a document that is one object, or `TOP` if that object is the only record. */
function chooseList({ lists, members }: Findings, expected: readonly string[]): string {
  const scores = [...lists].map(([path, { objects }]) => ({
    path,
    score: namesFound(objects?.shapes.columns.names ?? [], expected),
  }));
  const best = Math.max(0, ...scores.map(({ score }) => score));
  const own = namesFound(members, expected);
  if (own > best && (best > 0 || own === expected.length)) return TOP;
  const empty = [...lists].filter(([, list]) => !list.objects && !list.others).map(([path]) => path);
  const filled = scores.filter(({ path, score }) => score === best && lists.get(path)!.objects).map(({ path }) => path);
  // An empty "data" beside a list of errors is a doubt; an empty "errors" beside the data is none.
  const rivals = empty.filter((path) => best === 0 && (filled.length === 0 || USUAL_LISTS.test(path)));
  const candidates = [...filled, ...rivals];
  if (candidates.length <= 1) return candidates[0] ?? TOP;
  throw new StepwellError(
    'unclear-records',
    `The records could be in ${candidates
      .slice(0, 10)
      .map((path) => `"${path}"`)
      .join(' or ')}. Set the reader's "records" to one of these, ` + 'or to "." if the whole file is one record.',
  );
}

/** Finds where a file's records are, and all their keys. */
export async function survey(file: InputFile, settings: JsonReaderSettings): Promise<Outline> {
  const head = (await file.head(HEAD_BYTES)).toString().trimStart();
  const { records } = settings;
  let path = records ?? TOP;
  const lines = path === TOP && holdsLines(head, file.path);
  if (head === '' && !isLinesName(file.path) && file.stamp.size < HEAD_BYTES) {
    throw new StepwellError('bad-json', 'The file is empty, so it is not JSON. Get a complete copy.');
  }
  let findings: Findings | undefined;
  if (path !== TOP || (records === undefined && !lines && head.startsWith('{'))) {
    const walker = new DocumentWalker(true);
    findings = await look(file, walker, settings, () => records === undefined && walker.documents > 1);
    if (findings) path = records ?? chooseList(findings, file.expectedColumns);
  }
  if (path === TOP) findings = await look(file, lines ? lineWalker : new DocumentWalker(false), settings);
  const list = findings!.lists.get(path);
  if (!list && path !== TOP) {
    const known = [...findings!.lists.keys()];
    const hint = didYouMean(path, known) || (known.length > 0 ? ` It has ${known.slice(0, 10).join(', ')}.` : '');
    throw new StepwellError('missing-records', `The file has no list "${path}", which "records" names.${hint}`);
  }
  const values = list?.objects ?? list?.others;
  const own = values?.shapes.columns;
  const names = [...(own?.names ?? []), ...file.earlierColumns.filter((name) => !own || own.indexOf(name) < 0)];
  const spelling = file.spelling(values?.sample ?? []);
  return { lines, path, nesting: list?.nesting ?? [], objects: Boolean(list?.objects), names, spelling };
}
