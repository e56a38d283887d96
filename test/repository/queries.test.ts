import { expect, test } from 'vitest';
import { findExecutions } from '../../engine/repository/queries.ts';
import { Store } from '../../engine/repository/store.ts';
import { sandbox } from '../support/sandbox.ts';

test('a page of a long history is the same, whether many executions match or few', async () => {
  const rows = Array.from({ length: 3000 }, (_, at) => ({
    JOB_EXECUTION_ID: at + 1,
    JOB: at % 10 ? 'often' : 'seldom',
    JOB_NAME: 'job',
    STATUS: at % 7 ? 'COMPLETED' : 'INTERRUPTED',
    CREATED: at,
    LATEST_ATTEMPT: at % 3 ? at + 1 : 3000,
    WORDS: at % 2 ? 'odd' : 'even',
  }));
  const store = await Store.open(sandbox().folder);
  store.all('PRAGMA foreign_keys = OFF');
  store.commit(rows.map((row) => ({ insert: 'STEPWELL_SEARCH', row })));
  for (const [criteria, matches] of [
    [{ job: { key: 'often' }, status: 'COMPLETED' }, (row) => row.JOB === 'often' && row.STATUS === 'COMPLETED'],
    [{ job: { name: 'job' }, status: 'FAILED' }, (row) => row.STATUS === 'INTERRUPTED'],
    [{ job: { key: 'seldom' }, text: 'even' }, (row) => row.JOB === 'seldom'],
  ]) {
    for (const byInstance of [false, true]) {
      const all = rows.filter(matches).reverse();
      if (byInstance) all.sort((a, b) => b.LATEST_ATTEMPT - a.LATEST_ATTEMPT);
      expect(findExecutions(store, { ...criteria, byInstance }, { offset: 5, limit: 20 })).toEqual({
        ids: all.slice(5, 25).map((row) => row.JOB_EXECUTION_ID),
        total: all.length,
      });
    }
  }
  store.close();
});
