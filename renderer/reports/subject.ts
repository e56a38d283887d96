import type { Input } from '../../main/api/types.ts';
import { saveAs } from '../files/delivery.ts';
import { call } from '../host/api.ts';
import { desktop } from '../host/desktop.ts';

/** One run with all its attempts, or the runs that match a filter. */
export type ReportSubject = Input<'previewReport'>;

export const FORMATS = {
  xlsx: 'Excel',
  html: 'HTML',
  ...(desktop && { pdf: 'PDF' }),
  csv: 'CSV',
  json: 'JSON',
};

/** `name` has no extension. */
export function saveReport(subject: ReportSubject, name: string, extension: string): Promise<void> {
  return saveAs('Save the report', `${name}.${extension}`, (file) =>
    call(extension === 'pdf' ? 'savePdf' : 'saveReport', { ...subject, file }),
  );
}
