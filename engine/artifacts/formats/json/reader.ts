import { ParseError } from '../../../errors.ts';
import type { BuiltInContext } from '../../built-in.ts';
import { FileReader } from '../../files/file-reader.ts';
import type { InputFile } from '../../files/input-file.ts';
import type { Batch, Entry, InputFormat, TextPosition } from '../../files/input-format.ts';
import { type Parse, textBatches } from '../../files/text-batches.ts';
import { lineAfter } from '../lines/split-lines.ts';
import type { JsonReaderSettings } from './declarations.ts';
import { blockOf, JsonRow } from './json-row.ts';
import { OPEN_OBJECT } from './scanner.ts';
import { Shapes } from './shapes.ts';
import { type Outline, survey, TOO_LONG } from './survey.ts';
import { DocumentWalker, lineWalker, TOP } from './walker.ts';

function parser(file: InputFile, outline: Outline, flatten: boolean): Parse {
  const shapes = new Shapes(flatten, outline.names, outline.spelling);
  const walker = outline.lines ? lineWalker : new DocumentWalker(outline.path !== TOP);
  if (file.resumeAt && walker instanceof DocumentWalker) walker.resume(outline.nesting);

  return (window) => {
    const block = blockOf(file.path, window, flatten);
    const { scanner } = block;
    const entries: Entry[] = [];
    const ends: number[] = [];
    const bad = (message: string, start: number, end: number): ParseError => {
      const place = { file: file.path, line: window.lineAt(start) };
      return new ParseError(message, { place, raw: window.bytes.toString('utf8', start, end) });
    };
    const entryOf = (start: number, end: number, base: number): Entry => {
      if (outline.objects && window.bytes[start] !== OPEN_OBJECT) {
        return bad('This value is not an object, as the other records are.', start, end);
      }
      const shape = shapes.of(scanner, start, base);
      if (shape.repeated === undefined) return new JsonRow(block, shapes.columns, shape, base, start, end);
      return bad(`This record has the key "${shape.repeated}" twice. Remove one.`, start, end);
    };
    const used = walker.walk(window, scanner, {
      record(path, start, end, base, next) {
        if (path !== outline.path) return;
        entries.push(entryOf(start, end, base));
        ends.push(next);
      },
      line(fault, start, end, next) {
        entries.push(fault ? bad(fault, start, end) : 'blank');
        ends.push(next);
      },
    });
    const lineBreaks = outline.lines ? entries.length : undefined;
    // A file without records says nothing of columns, and so lacks none.
    return { entries, ends, used, lineBreaks, columns: shapes.columns.names.length > 0 ? shapes.columns : undefined };
  };
}

/** A window of a document may start anywhere between records, but a resume must start at the end of one. */
async function* endingAtRecords(batches: AsyncIterable<Batch>, start: TextPosition | undefined): AsyncGenerator<Batch> {
  let previous = start && ((): TextPosition => start);
  for await (const batch of batches) {
    const before = previous;
    const after = batch.positionAfter!;
    const { length } = batch.entries;
    if (length > 0) previous = after.bind(undefined, length);
    yield { ...batch, positionAfter: (count) => (count === 0 && before ? before() : after(count)) };
  }
}

/** Only JSON Lines can be cut. The outline has the keys of the whole file, so all parts have the same columns. */
function recordAfter(file: InputFile, offset: number): number | undefined {
  if (!(file.settled as Outline).lines) return undefined;
  return lineAfter(file, offset, (texts) => texts.findIndex((text) => text.trim() !== ''));
}

export function createReader(settings: JsonReaderSettings, context: BuiltInContext): FileReader {
  const format: InputFormat = async function* (file) {
    const outline = (file.settled ??= await survey(file, settings)) as Outline;
    if (outline.path !== TOP && settings.records === undefined && !file.resumeAt) {
      context.note(`The records of ${file.path} were read from its list "${outline.path}".`);
    }
    yield* endingAtRecords(textBatches(file, parser(file, outline, settings.flatten), TOO_LONG), file.resumeAt);
  };
  format.recordAfter = recordAfter;
  return new FileReader({ ...settings, trailer: settings.trailer ?? 'none' }, context, format);
}
