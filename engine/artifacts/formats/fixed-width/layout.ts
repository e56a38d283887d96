import { StepwellError } from '../../../errors.ts';
import { columnKey } from '../../../rows/columns.ts';

const MAX_WIDTH = 1_000_000;

export interface Field {
  name: string;
  /** From 0; `end` is past the last place, and infinite for "the rest of the line". */
  start: number;
  end: number;
  align: 'left' | 'right' | 'zeros' | undefined;
}

const ENTRY = /^(.*?[^\s:])[\s:]+(\d+)(?: ?(-) ?(\d*))?(?:\s+(left|right|zeros))?$/is;

function bad(message: string): StepwellError {
  return new StepwellError('bad-property', message);
}

/** Reads `id 5, name 20, amount 10 right`, or with places from 1: `id 1-5, name 6-25, note 26-`. */
export function parseLayout(text: string): Field[] {
  const entries = (text.match(/(?:\[[^\][]*\]|[^,])+/g) ?? []).map((entry) => entry.trim()).filter(Boolean);
  if (entries.length === 0) throw bad('Name at least one column, as in "id 5, name 20".');
  const fields: Field[] = [];
  const names = new Set<string>();
  for (const entry of entries) {
    const [, written, first, dash, last, align] = ENTRY.exec(entry) ?? [];
    if (!written) throw bad(`"${entry}" needs a name, then a width or places, as in "name 20" or "name 6-25".`);
    const name = written.replace(/^\[(.+)\]$/s, '$1');
    const start = dash ? Number(first) - 1 : (fields.at(-1)?.end ?? 0);
    const end = dash ? Number(last || Infinity) : start + Number(first);
    if (start === Infinity) throw bad(`"${entry}" follows a column that takes the rest of the line. Give its places.`);
    if (start < 0 || end <= start)
      throw bad(`"${entry}" holds nothing. Places count from 1, and both ends are included.`);
    if ((end === Infinity ? start : end) > MAX_WIDTH) throw bad(`"${entry}" goes past place ${MAX_WIDTH}.`);
    if (names.has(columnKey(name))) throw bad(`The column "${name}" is named twice.`);
    names.add(columnKey(name));
    fields.push({ name, start, end, align: align?.toLowerCase() as Field['align'] });
  }
  return fields;
}

/** The fields from left to right. A reader's may overlap; a writer's cannot. */
export function writingOrder(fields: readonly Field[]): Field[] {
  const ordered = fields.toSorted((a, b) => a.start - b.start);
  const clash = ordered.findIndex((field, index) => index > 0 && field.start < ordered[index - 1].end);
  if (clash > 0) throw bad(`The columns "${ordered[clash - 1].name}" and "${ordered[clash].name}" overlap.`);
  return ordered;
}
