import { gzipSync } from 'node:zlib';
import { readerRestarts, writerRestarts } from '../../restart-suite.ts';

const UNTIDY = 'Report\r\n\r\nid;note\r\n1,5;"up\r\ndown"\r\n\r\n2;Zoë\r\nragged\r\n3;"say ""hi"""\r\n;\r\n4;last';
const LONG = `id,note\n${Array.from({ length: 3000 }, (_, id) => `${id},"é\n${'x'.repeat(id % 400)}"\n`).join('')}`;

for (const [title, files, properties] of [
  ['an untidy file', { 'in.csv': `\uFEFF${UNTIDY}` }, { path: 'in.csv' }],
  ['many blocks', { 'in.csv': LONG }, { path: 'in.csv' }],
  ['gzip', { 'in.csv.gz': gzipSync(LONG) }, { path: 'in.csv.gz' }],
  ['UTF-16', { 'in.csv': Buffer.from(`\uFEFF${UNTIDY}`, 'utf16le') }, { path: 'in.csv' }],
  ['Latin-1', { 'in.csv': Buffer.from(UNTIDY, 'latin1') }, { path: 'in.csv', encoding: 'latin1' }],
  ['one column', { 'in.csv': 'n\n1\n\n\n2\n\n' }, { path: 'in.csv' }],
  ['a glob', { 'a.csv': UNTIDY, 'b.csv': '', 'c.csv': 'id,note\n', 'd.csv': 'note,id\nx,9\n\n' }, { path: '*.csv' }],
  ['types', { 'in.csv': 'n,m\n1,a\nx,b\n3,c\n' }, { path: 'in.csv', types: 'n integer' }],
  ['a trailer', { 'in.csv': 'n,m\n1,2\n2,2\n3,2\nEND,3,6\n' }, { path: 'in.csv', trailer: 'END,{count},{sum(m)}' }],
  [
    'an item range',
    { 'a.csv': 'n\n1\n2\n3\n', 'b.csv': 'n\n4\n5\n6\n' },
    { path: '*.csv', firstItem: '2', lastItem: '5' },
  ],
]) {
  readerRestarts(`csvReader on ${title}`, 'csvReader', ({ box }) => {
    for (const [name, content] of Object.entries(files)) box.write(name, content);
    return properties;
  });
}

writerRestarts('csvWriter', 'csvWriter', { path: 'out.csv' });
writerRestarts('csvWriter for Excel', 'csvWriter', { path: 'out.csv', dialect: 'excel' });
writerRestarts('csvWriter in UTF-16', 'csvWriter', { path: 'out.csv', encoding: 'utf-16' });
writerRestarts('csvWriter with gzip', 'csvWriter', { path: 'new/out.csv.gz' });
writerRestarts('csvWriter by value', 'csvWriter', { path: 'out/{group}/rows.csv.gz' });
