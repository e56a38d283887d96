import type { BatchStatus } from '../runtime/executions.ts';
import { searchable } from './rows.ts';
import type { Store, Value } from './store.ts';

// Questions about history as a whole.

export interface Page {
  offset: number;
  limit: number;
}

export interface Criteria {
  /** Matches by either. */
  job?: { name?: string; key?: string };
  status?: BatchStatus | 'INTERRUPTED';
  /** Created at or after, and before: milliseconds since 1970. */
  from?: number;
  to?: number;
  /** Words that must all occur in the job's name, parameters, exit status, failures or notes. */
  text?: string;
  /** Keeps each instance's attempts together, at the place of its latest. */
  byInstance?: boolean;
}

function conditionsOf({ job, status, from, to, text = '' }: Criteria): [sql: string, ...values: Value[]][] {
  const conditions: [string, ...Value[]][] = [];
  if (status === 'FAILED') conditions.push(["STATUS IN ('FAILED', 'INTERRUPTED')"]);
  else if (status) conditions.push(['STATUS = ?', status]);
  if (from !== undefined) conditions.push(['CREATED >= ?', from]);
  if (to !== undefined) conditions.push(['CREATED < ?', to]);
  if (job?.name !== undefined && job.key !== undefined)
    conditions.push(['(JOB_NAME = ? OR JOB = ?)', job.name, job.key]);
  else if (job?.name !== undefined) conditions.push(['JOB_NAME = ?', job.name]);
  else if (job?.key !== undefined) conditions.push(['JOB = ?', job.key]);
  for (const word of new Set(searchable(text).match(/\S+/g))) conditions.push(['instr(WORDS, ?)', word]);
  return conditions;
}

/** Past this many matches, walking the history in order fills a page sooner than sorting them does. */
const MOST_TO_SORT = 2000;

/** Newest first. */
export function findExecutions(store: Store, criteria: Criteria, page: Page): { ids: number[]; total: number } {
  const conditions = conditionsOf(criteria);
  const where = `WHERE ${conditions.map(([sql]) => sql).join(' AND ') || 1}`;
  const values = conditions.flatMap(([, ...given]) => given);
  const { limit, offset } = page;
  const [order, walk] = criteria.byInstance
    ? ['LATEST_ATTEMPT DESC, 1 DESC', 'INDEXED BY SEARCH_BY_LATEST_ATTEMPT']
    : ['1 DESC', 'NOT INDEXED'];
  const count = (plan = ''): number =>
    store.column<number>(`SELECT count(*) FROM STEPWELL_SEARCH ${plan} ${where}`, ...values)[0];
  const list = (plan = ''): number[] => {
    const sql = `SELECT JOB_EXECUTION_ID FROM STEPWELL_SEARCH ${plan} ${where} ORDER BY ${order} LIMIT ? OFFSET ?`;
    return store.column(sql, ...values, limit, offset);
  };
  if (!criteria.text) {
    const total = count();
    return { ids: total > offset ? list(total > MOST_TO_SORT ? walk : '') : [], total };
  }
  // No index knows the text. A search that finds little has been through everything, and need not go again to count.
  const ids = list(walk);
  const isLastPage = ids.length < limit && (ids.length > 0 || offset === 0);
  return { ids, total: isLastPage ? offset + ids.length : count('NOT INDEXED') };
}

export function lastIds(store: Store): { instanceId: number; executionId: number } {
  const sql = 'SELECT i.ID instanceId, e.ID executionId FROM BATCH_JOB_INSTANCE_SEQ i, BATCH_JOB_EXECUTION_SEQ e';
  return store.all<{ instanceId: number; executionId: number }>(sql)[0];
}

export function jobNames(store: Store): string[] {
  return store.column('SELECT DISTINCT JOB_NAME FROM BATCH_JOB_INSTANCE ORDER BY 1');
}

/** Newest first. */
export function findInstances(store: Store, jobName: string, page: Page): { instanceIds: number[]; total: number } {
  const from = 'FROM BATCH_JOB_INSTANCE WHERE JOB_NAME = ?';
  const sql = `SELECT JOB_INSTANCE_ID ${from} ORDER BY 1 DESC LIMIT ? OFFSET ?`;
  return {
    instanceIds: store.column(sql, jobName, page.limit, page.offset),
    total: store.column<number>(`SELECT count(*) ${from}`, jobName)[0],
  };
}

export interface InstanceSummary {
  instanceId: number;
  jobName: string;
  jobKey: string;
  /** The rest describes its latest attempt. */
  status: BatchStatus;
  restartable: 0 | 1;
  endTime: number | null;
}

/** Every instance, the one that ran last first. */
export function summarizeInstances(store: Store): InstanceSummary[] {
  return store.all<InstanceSummary>(`
    SELECT JOB_INSTANCE_ID instanceId, JOB_NAME jobName, JOB jobKey, STATUS status,
      DETAILS ->> 'restartable' restartable, unixepoch(END_TIME, 'subsec') * 1000 endTime
    FROM BATCH_JOB_EXECUTION JOIN STEPWELL_EXECUTION USING (JOB_EXECUTION_ID)
      JOIN BATCH_JOB_INSTANCE USING (JOB_INSTANCE_ID) JOIN STEPWELL_INSTANCE USING (JOB_INSTANCE_ID)
    WHERE JOB_EXECUTION_ID IN (SELECT max(JOB_EXECUTION_ID) FROM BATCH_JOB_EXECUTION GROUP BY JOB_INSTANCE_ID)
    ORDER BY JOB_EXECUTION_ID DESC`);
}

/** The names of all that some execution still refers to, by the kind of file. */
export function namesInUse(store: Store): Record<'instances' | 'executions' | 'definitions', Set<string>> {
  const names = (sql: string): Set<string> => new Set(store.column(sql).map(String));
  return {
    instances: names('SELECT JOB_INSTANCE_ID FROM BATCH_JOB_INSTANCE'),
    executions: names('SELECT JOB_EXECUTION_ID FROM BATCH_JOB_EXECUTION'),
    definitions: names("SELECT DISTINCT DETAILS ->> 'definition' FROM STEPWELL_EXECUTION"),
  };
}

/** The values with which the executions of all but these instances ran, and the digests of their definitions. */
export function givenToRuns(store: Store, except: number[]): Record<'values' | 'definitions', string[]> {
  const distinct = (column: string, table: string): string[] =>
    store.column(
      `SELECT DISTINCT ${column} FROM ${table} JOIN BATCH_JOB_EXECUTION USING (JOB_EXECUTION_ID)
        WHERE JOB_INSTANCE_ID NOT IN (SELECT value FROM json_each(?))`,
      JSON.stringify(except),
    );
  return {
    values: [
      ...distinct('PARAMETER_VALUE', 'BATCH_JOB_EXECUTION_PARAMS'),
      ...distinct("json_extract(DETAILS, '$.workingFolder', '$.overrides')", 'STEPWELL_EXECUTION'),
    ],
    definitions: distinct("DETAILS ->> 'definition'", 'STEPWELL_EXECUTION'),
  };
}
