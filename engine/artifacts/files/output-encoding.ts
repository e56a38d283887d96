import { isAscii } from 'node:buffer';
import { ConversionError, StepwellError } from '../../errors.ts';
import { converterFor, isUtf8Name, UTF8_MARK } from './encodings.ts';
import type { WriterSettings } from './properties.ts';

/** How staged UTF-8 becomes the bytes of the output. */
export interface OutputEncoding {
  /** Staged ahead of the header: the byte order mark, or nothing. */
  mark: Uint8Array;
  /** Throws a `ConversionError` for text that the encoding cannot hold. Absent where it holds all. */
  check?(utf8: Buffer): void;
  /** Absent for UTF-8. */
  recode?(blocks: AsyncIterable<Buffer>): AsyncIterable<Uint8Array>;
}

export async function outputEncoding({ encoding = 'utf-8', byteOrderMark }: WriterSettings): Promise<OutputEncoding> {
  const unicode = /^\s*(utf|ucs)/i.test(encoding);
  if (byteOrderMark && !unicode) {
    throw new StepwellError('bad-property', `${encoding} has no byte order mark. Leave byteOrderMark out.`);
  }
  // Without `le` or `be`, only the mark can tell the order of the bytes.
  const mark = (byteOrderMark ?? /^\s*utf[-_ ]?(16|32)\s*$/i.test(encoding)) ? UTF8_MARK : new Uint8Array();
  if (isUtf8Name(encoding)) return { mark };
  const iconv = await converterFor(encoding);
  const survives = (text: string): boolean => iconv.decode(iconv.encode(text, encoding), encoding) === text;
  const holdsAscii = survives(String.fromCharCode(...Array(128).keys()));

  function check(utf8: Buffer): void {
    if (holdsAscii && isAscii(utf8)) return;
    const text = utf8.toString();
    if (survives(text)) return;
    const lost = [...text].find((character) => !survives(character));
    throw new ConversionError(
      `The character "${lost}" cannot be written in ${encoding}. Set the writer's encoding to utf-8.`,
    );
  }

  async function* recode(blocks: AsyncIterable<Buffer>): AsyncGenerator<Uint8Array> {
    const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
    const encoder = iconv.getEncoder(encoding, { addBOM: false });
    for await (const block of blocks) yield encoder.write(decoder.decode(block, { stream: true }))!;
    yield encoder.end() ?? Buffer.alloc(0);
  }

  return { mark, check: unicode ? undefined : check, recode };
}
