import { declare } from '../../declaration.ts';
import { readerProperties, writerProperties } from '../../files/properties.ts';

export const parquetReader = declare({
  name: 'parquetReader',
  role: 'reader',
  description: 'Reads Parquet files. Decimals stay exact, and lists and structures become JSON.',
  properties: readerProperties,
  async create(settings, context) {
    const [{ FileReader }, { parquetInput }] = await Promise.all([
      import('../../files/file-reader.ts'),
      import('./input.ts'),
    ]);
    return new FileReader(settings, context, parquetInput(context));
  },
});

export const parquetWriter = declare({
  name: 'parquetWriter',
  role: 'writer',
  description: 'Writes Parquet. A column is a number or a date wherever that loses nothing, and otherwise text.',
  properties: {
    ...writerProperties,
    compression: {
      type: 'choice',
      choices: ['snappy', 'zstd', 'gzip', 'none'],
      default: 'snappy',
      description: 'How the columns are packed: `snappy`, `zstd`, `gzip` or `none`.',
    },
  },
  async create(settings, context) {
    const [{ FileWriter }, { parquetOutput }] = await Promise.all([
      import('../../files/file-writer.ts'),
      import('./output.ts'),
    ]);
    return new FileWriter(settings, context, parquetOutput(settings.compression, context));
  },
});
