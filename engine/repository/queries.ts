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
  from?: number;
  to?: number;
  text?: string;
}

function conditionsOf({ job, status, from, to, text = '' }: Criteria): [sql: string, ...values: Value[]][] {
  const conditions: [string, ...Value[]][] = [];
  if (status === 'FAILED') conditions.push(["STATUS IN ('FAILED', 'INTERRUPTED')"]);
  else if (status) conditions.push(['STATUS = ?', status]);
  if (from !== undefined) conditions.push(['CREATED >= ?', from]);
  if (to !== undefined) conditions.push(['CREATED < ?', to]);
  if (job) {
    const ofKey = 'JOB_INSTANCE_ID IN (SELECT JOB_INSTANCE_ID FROM STEPWELL_INSTANCE WHERE JOB = ?)';
    conditions.push([`(JOB_NAME = ? OR ${ofKey})`, job.name ?? null, job.key ?? null]);
  }
  for (const word of new Set(searchable(text).match(/\S+/g))) conditions.push(['instr(WORDS, ?)', word]);
  return conditions;
}

/** Newest first. */
export function findExecutions(store: Store, criteria: Criteria, page: Page): { ids: number[]; total: number } {
  const conditions = conditionsOf(criteria);
  const where = conditions.map(([sql]) => sql).join(' AND ') || '1';
  // One scan gives both the total and the page; a row at a time out of WebAssembly would be slower than the scan.
  const [list] = store.column<string>(
    `SELECT json_group_array(JOB_EXECUTION_ID) FROM STEPWELL_SEARCH WHERE ${where}`,
    ...conditions.flatMap(([, ...values]) => values),
  );
  const ids = (JSON.parse(list) as number[]).sort((a, b) => b - a);
  return { ids: ids.slice(page.offset, page.offset + page.limit), total: ids.length };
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
  executionId: number;
  status: BatchStatus;
  restartable: 0 | 1;
  endTime: number | null;
}

/** Every instance, the one that ran last first. */
export function summarizeInstances(store: Store): InstanceSummary[] {
  return store.all<InstanceSummary>(`
    SELECT JOB_INSTANCE_ID instanceId, JOB_NAME jobName, JOB jobKey, JOB_EXECUTION_ID executionId, STATUS status,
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
