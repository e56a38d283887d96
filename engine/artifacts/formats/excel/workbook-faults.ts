import fs from 'node:fs';
import { StepwellError } from '../../../errors.ts';

const SAVE_AS = 'Open it in Excel and save it as an Excel Workbook (.xlsx).';
const COMPOUND_FILE = Buffer.from('d0cf11e0a1b11ae1', 'hex');

export function damaged(file: string, why: string, cause?: unknown): StepwellError {
  const message = `The workbook is damaged or incomplete (${why}). Get a fresh copy, or let Excel repair and save it.`;
  return new StepwellError('damaged-workbook', message, { place: { file }, cause });
}

export function encrypted(file: string): StepwellError {
  const message = 'The workbook is encrypted with a password. Open it in Excel and save a copy without one.';
  return new StepwellError('encrypted-workbook', message, { place: { file } });
}

export function otherFormat(file: string, what: string): StepwellError {
  return new StepwellError('other-workbook', `This is ${what}, not an xlsx workbook. ${SAVE_AS}`, { place: { file } });
}

export function notWorkbook(file: string, message: string): StepwellError {
  return new StepwellError('not-a-workbook', message, { place: { file } });
}

/** Says what a file that does not open as a zip is instead. */
export async function diagnose(path: string, file: string, cause: unknown): Promise<StepwellError> {
  const head = Buffer.concat(await fs.createReadStream(path, { end: 1023 }).toArray());
  if (head.length === 0) return notWorkbook(file, 'The file is empty, so it is not a workbook. Get a complete copy.');
  if (head.toString('latin1', 0, 2) === 'PK') return damaged(file, 'the end of its zip archive is missing', cause);
  if (head.subarray(0, 8).equals(COMPOUND_FILE)) {
    return (await holdsEncryptedPackage(path))
      ? encrypted(file)
      : otherFormat(file, 'an Excel 97-2003 workbook (.xls)');
  }
  if (/^\ufeff?\s*</.test(head.toString())) return otherFormat(file, 'a web page or an XML file');
  return notWorkbook(file, 'This is not an xlsx workbook, whatever its name. If it is text, read it with csvReader.');
}

/** An encrypted xlsx is a compound file, as an xls is, whose directory names this stream. */
async function holdsEncryptedPackage(path: string): Promise<boolean> {
  const name = Buffer.from('EncryptedPackage', 'utf16le');
  // Directory entries are aligned, so none is split between blocks.
  for await (const block of fs.createReadStream(path)) if (block.includes(name)) return true;
  return false;
}
