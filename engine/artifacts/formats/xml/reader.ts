import { Columns } from '../../../rows/columns.ts';
import { ValueRow } from '../../../rows/value-row.ts';
import type { BuiltInContext } from '../../built-in.ts';
import { FileReader } from '../../files/file-reader.ts';
import type { InputFile } from '../../files/input-file.ts';
import type { Batch } from '../../files/input-format.ts';
import type { XmlReaderSettings } from './declarations.ts';
import { likelyRecords, namedRecords } from './fields.ts';
import { outlineOf } from './outline.ts';
import { type XmlRecord, XmlRecords } from './records.ts';

const SAMPLE_ROWS = 200;

/** What the XML declaration says. One that is legible without a byte order mark cannot truly be UTF-16. */
async function declaredEncoding(file: InputFile): Promise<string | undefined> {
  const head = (await file.fromStart().head(200)).toString('latin1');
  const name = /^<\?xml[^>]*\sencoding\s*=\s*["']([\w.-]+)/.exec(head)?.[1];
  return name && !/^(utf-?(16|32)|unicode)/i.test(name) ? name : undefined;
}

async function* batchesOf(
  file: InputFile,
  settings: XmlReaderSettings,
  context: BuiltInContext,
): AsyncGenerator<Batch> {
  const outlined = file.fromStart();
  outlined.surveyLimit = file.surveyLimit;
  outlined.encoding = file.encoding ??= await declaredEncoding(file);
  const document = await outlineOf(outlined);
  const elements = settings.record
    ? namedRecords(document, settings.record)
    : likelyRecords(document, file.expectedColumns);
  const [first] = elements;
  if (!first && settings.record) context.note(`${file.path} has no element <${settings.record}>, and so no rows.`);
  if (first && !settings.record && first.parent?.parent !== document) {
    context.note(`The records of ${file.path} were read from its elements "${first.path}".`);
  }
  const records = new XmlRecords(file.path, document, elements);
  const own = new Columns(records.names);
  const names = [...own.names, ...file.earlierColumns.filter((name) => own.indexOf(name) < 0)];
  let columns: Columns | undefined;
  let waiting: (XmlRecord | string)[] = [];
  const sample: string[][] = [];

  function batch(): Batch {
    const shape = (columns ??= new Columns(names, file.spelling(sample), records.kinds));
    const entries = waiting.map((found) =>
      typeof found === 'string' ? found : new ValueRow(shape, found.texts, found.origin),
    );
    waiting = [];
    // A file without records says nothing of columns, and so lacks none.
    return { entries, columns: names.length > 0 ? shape : undefined };
  }

  for await (const text of file.text()) {
    for (const found of records.read(text)) {
      waiting.push(found);
      if (typeof found !== 'string' && sample.length < SAMPLE_ROWS) sample.push(found.texts);
    }
    if (columns || sample.length === SAMPLE_ROWS || (sample.length > 0 && file.streamed > 1 << 22)) yield batch();
  }
  yield batch();
}

export function createReader(settings: XmlReaderSettings, context: BuiltInContext): FileReader {
  const trailer = settings.trailer ?? 'none';
  return new FileReader({ ...settings, trailer }, context, (file) => batchesOf(file, settings, context));
}
