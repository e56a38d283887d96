import { declare } from '../../declaration.ts';
import { csvReaderProperties, csvWriterProperties } from './properties.ts';

export const csvReader = declare({
  name: 'csvReader',
  role: 'reader',
  description: 'Reads CSV, TSV and other delimited text.',
  properties: csvReaderProperties,
  async create(settings, context) {
    const [{ FileReader }, { csvInput }] = await Promise.all([
      import('../../files/file-reader.ts'),
      import('./input.ts'),
    ]);
    return new FileReader(settings, context, csvInput(settings));
  },
});

export const csvWriter = declare({
  name: 'csvWriter',
  role: 'writer',
  description: 'Writes CSV, TSV and other delimited text.',
  properties: csvWriterProperties,
  async create(settings, context) {
    const [{ FileWriter }, { csvOutput }] = await Promise.all([
      import('../../files/file-writer.ts'),
      import('./output.ts'),
    ]);
    const marked = settings.dialect === 'excel' && /^\s*utf/i.test(settings.encoding ?? 'utf-8');
    const byteOrderMark = settings.byteOrderMark ?? (marked || undefined);
    return new FileWriter({ ...settings, byteOrderMark }, context, csvOutput(settings));
  },
});
