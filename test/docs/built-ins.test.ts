import { expect, test } from 'vitest';
import { builtIns } from '../../engine/artifacts/catalog.ts';
import { builtInsPage } from './built-ins-page.ts';

test('docs/built-ins.md matches the declarations; `npm run docs` writes it anew', async () => {
  await expect(builtInsPage(builtIns)).toMatchFileSnapshot('../../docs/built-ins.md');
});
