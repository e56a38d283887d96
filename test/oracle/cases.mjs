import fs from 'node:fs';
import { join } from 'node:path';

// Each case is a job and the parameters of its launches, one after another in one folder and one repository.

export const JOBS = join(import.meta.dirname, 'jobs');
export const RECORDED = join(import.meta.dirname, 'spring.json');

/** Not identifying, so that launching again without it is a restart. */
const once = (value) => `${value},java.lang.String,false`;

/** A name starts with the rules that the case shows, and the topics on which it differs from JSL. */
export const CASES = {
  'G1 G3 G6, Same parameters again: a restart passes over completed steps, and a completed instance is refused': [
    'flows.xml#sequence',
    { day: '1', fail: once('s3') },
    { day: '1' },
    { day: '1' },
    { day: '2' },
  ],
  'G6: start-limit': ['flows.xml#sequence', ...[1, 2, 3].map(() => ({ day: '1', fail: 's3' }))],
  'G2: a type is part of identity': ['flows.xml#sequence', { day: '1' }, { day: '1,java.lang.Long' }],
  'G2: the run-id incrementer': ['flows.xml#numbered', {}, {}],
  'G3: a validator, and restartable="false"': ['flows.xml#guarded', {}, { day: '1', fail: once('g1') }, { day: '1' }],
  'G10 G12, Transition order: patterns by specificity': [
    'flows.xml#patterns',
    ...['AB', 'AX', 'ABC', 'AXY', 'Z'].map((exit) => ({ exit })),
  ],
  'G11, Normal end: no match fails the job': ['flows.xml#unmatched', { exit: 'GO' }, { exit: 'OTHER' }],
  'G12, Handled failed step: a handled failure is abandoned': [
    'flows.xml#recovery',
    { day: '1', fail: once('r1 r2') },
    { day: '1' },
  ],
  'G12: a failed step is abandoned only once another step follows': [
    'flows.xml#judged',
    ...['1', '0'].map((left) => ({ day: '1', fail: 'j1', left: once(left) })),
  ],
  'G12: stop and restart': ['flows.xml#pause', { day: '1' }, { day: '1', fail: once('w2') }, { day: '1' }],
  'G12: stop after a failure': ['flows.xml#pause', { day: '1', fail: once('w1') }, { day: '1' }],
  'G8, Loops, Decider result: a loop through a shared decider, whose result only routes': ['flows.xml#loop', {}],
  'G12: end and fail leave only their own flow': [
    'flows.xml#nested',
    { exit: 'EARLY' },
    { fail: 'i1' },
    { fail: 'i2' },
    {},
  ],
  'a split without an executor': ['flows.xml#serialSplit', { day: '1', fail: once('a1') }, { day: '1' }],
  'a split on threads': ['flows.xml#threadedSplit', { day: '1', fail: once('t2') }, { day: '1' }],
  'G5 G6 G9: a promoted key keeps its type and outlives a failure': [
    'flows.xml#promotion',
    { day: '1', fail: once('tell') },
    { day: '1' },
  ],
  'a job as a step': ['flows.xml#outer', { day: '1', fail: once('o2') }, { day: '1' }, { day: '2', fail: 's3' }],
  SystemCommandTasklet: ['flows.xml#command', { script: 'process.exit(0)' }, { script: 'process.exit(3)' }],

  'G7 G18, Read and process, afterRead(null), After listeners: the order of listeners, and an exit code from afterStep':
    ['faults.xml#plain', { last: '6', filter: '4 5 6' }],
  'G5, Limits omitted: a failed chunk step resumes at its last commit': [
    'faults.xml#plain',
    { day: '1', badRead: once('2') },
    { day: '1', badProcess: once('5'), filter: once('4') },
    { day: '1', badWrite: once('7') },
    { day: '1' },
  ],
  'G7 G13: read skips': ['faults.xml#skip', { badRead: '2 3 7' }, { badRead: '1 4 5 6' }],
  'G15, After rollback, Process skip: a process skip replays the cached chunk': [
    'faults.xml#skip',
    { badProcess: '2 3 7', filter: '4' },
  ],
  'G15: a filtered item is not replayed': ['faults.xml#skip', { badProcess: '3', filter: '1' }],
  'G16, Write skip: a write skip scans the chunk': ['faults.xml#skip', { last: '3', badWrite: '2' }],
  'G16: scanning past filtered and failing items': ['faults.xml#skip', { badWrite: '1 6 7', filter: '2' }],
  'G13: skips share one limit': ['faults.xml#skip', { badRead: '1', badProcess: '2 5', badWrite: '6' }],
  'G14, retry-limit: retries that succeed': ['faults.xml#retry', { badProcess: '2', badWrite: '5', times: '2' }],
  'G14: retries that run out, and a read that is never retried': [
    'faults.xml#retry',
    { badProcess: '2' },
    { badWrite: '5' },
    { badRead: '2' },
  ],
  'G14: retry comes before skip': ['faults.xml#retryThenSkip', { badProcess: '2', badWrite: '5' }],
  'G15: no rollback': ['faults.xml#noRollback', { badProcess: '2' }],
  'G15: a processor that is not transactional': ['faults.xml#processOnce', { badProcess: '3', badWrite: '5' }],
  'G13: a skip policy': ['faults.xml#skipPolicy', { badRead: '1', badWrite: '3' }],
  'G13: a skip policy that refuses': ['faults.xml#skipPolicy', { badRead: '1', badProcess: '3 7' }],
  'G7 G9: a late-bound completion policy': ['faults.xml#completionPolicy', { size: '4' }],
  'partitions, of which only the failed one runs again': [
    'faults.xml#ranges',
    { day: '1', badWrite: once('6') },
    { day: '1' },
  ],

  'delimited files': ['files.xml#delimited', { input: 'file:data/people.csv' }],
  'values are left as they were': ['files.xml#delimited', { input: 'file:data/codes.csv' }],
  'fixed-length in, formatted out': ['files.xml#fixedLength', {}],
  "a user's FieldSetMapper": ['files.xml#ownMapper', {}],
  'header and footer callbacks': ['files.xml#framed', {}],
  appending: ['files.xml#appending', { day: '1' }, { day: '2' }],
  'records of several types': ['files.xml#recordTypes', {}],
  MultiResourceItemReader: ['files.xml#manyFiles', {}],
  MultiResourceItemWriter: ['files.xml#numberedFiles', { day: '1', badRead: once('5') }, { day: '1' }],
  MultiResourcePartitioner: ['files.xml#eachFile', {}],
  'a reader that is not strict, and an empty output': ['files.xml#optional', {}],
  'G16: composites, scanned': ['files.xml#composite', { badWrite: '2 6', filter: '4' }],
  'G8: a listener writes to a stream': [
    'files.xml#rejectFile',
    { day: '1', badProcess: once('2'), badRead: once('5 6') },
    { day: '1', badProcess: once('7') },
  ],
  'G8: a delegate resumes': ['files.xml#delegating', { day: '1', badProcess: once('e+f') }, { day: '1' }],
  'JSON to XML': ['files.xml#jsonToXml', {}],
  'XML to JSON': ['files.xml#xmlToJson', {}],
};

/** Gives the folder the input files of all cases. */
export function prepareFolder(folder) {
  for (const name of fs.readdirSync(folder)) fs.rmSync(join(folder, name), { recursive: true });
  fs.cpSync(join(JOBS, 'data'), join(folder, 'data'), { recursive: true });
}

/** What the launches wrote, by file. */
export function outputsIn(folder) {
  const files = fs.readdirSync(folder).filter((name) => /^\w.*\.\w+$/.test(name));
  return Object.fromEntries(files.sort().map((name) => [name, fs.readFileSync(join(folder, name), 'utf8')]));
}

/** A launch as a few lines: the job, then its steps by name, which hides the order of threads. */
export function summaryOf({ refusal, status, exitStatus, parameters, steps }) {
  if (refusal) return [refusal];
  const figures = (counts) =>
    Object.entries(counts)
      .sort()
      .flatMap(([name, count]) => (count > 0 ? `${name}=${count}` : []));
  return [
    [`${status}/${exitStatus}`, ...('run.id' in parameters ? [`run.id=${parameters['run.id']}`] : [])].join(' '),
    ...steps.map((step) => [step.name, `${step.status}/${step.exitStatus}`, ...figures(step.counts)].join(' ')).sort(),
  ];
}
