import fs from 'node:fs';
import { dirname, isAbsolute, parse, resolve } from 'node:path';
import type { ArtifactRole } from '../definition/reading.ts';
import { BEAN_CONTRACTS, type Contract } from './bean-contracts.ts';
import { pathWithin } from './contents.ts';
import type { MissingArtifact } from './missing.ts';

const RESUMABLE: Contract['methods'] = [
  ['open(checkpoint: unknown): Promise<void>', 'Gets what checkpointInfo gave at the last commit, or null at first.'],
  ['checkpointInfo(): Promise<unknown>', 'Gives all that open needs to go on from here after a crash.'],
];

const CONTRACTS: Record<ArtifactRole, Contract> = {
  reader: {
    implemented: 'ItemReader',
    methods: [...RESUMABLE, ['readItem(): Promise<unknown>', 'Gives the next item, or null at the end of the input.']],
  },
  processor: {
    implemented: 'ItemProcessor',
    methods: [['processItem(item: unknown): Promise<unknown>', 'Gives the item to write, or null to filter it out.']],
  },
  writer: {
    implemented: 'ItemWriter',
    methods: [
      ...RESUMABLE,
      ['writeItems(items: unknown[]): Promise<void>', 'Writes a chunk. After a crash, the last one may come again.'],
    ],
  },
  batchlet: {
    implemented: 'Batchlet',
    methods: [['process(): Promise<string | void>', "Does the step's work, and may give its exit status."]],
  },
  tasklet: {
    implemented: 'Tasklet',
    methods: [["execute(): Promise<'CONTINUABLE' | 'FINISHED'>", 'Called, with a commit each time, until FINISHED.']],
  },
  decider: {
    implemented: 'Decider',
    types: ['FinishedStep'],
    methods: [['decide(executions: FinishedStep[]): Promise<string>', 'Gives the status that picks a transition.']],
  },
  mapper: {
    implemented: 'PartitionMapper',
    types: ['PartitionPlan'],
    methods: [['mapPartitions(): Promise<PartitionPlan>', 'Gives the number of partitions and their properties.']],
  },
  collector: {
    implemented: 'PartitionCollector',
    methods: [['collectPartitionData(): Promise<unknown>', 'Runs in a partition, and gives data for the analyzer.']],
  },
  analyzer: {
    implemented: 'PartitionAnalyzer',
    types: ['BatchStatus'],
    methods: [
      ['analyzeCollectorData(data: unknown): Promise<void>', "Gets what a partition's collector gave."],
      ['analyzeStatus(batchStatus: BatchStatus, exitStatus: string): Promise<void>', 'Called as each partition ends.'],
    ],
  },
  reducer: {
    implemented: 'PartitionReducer',
    methods: [
      ['beginPartitionedStep(): Promise<void>', 'Called before the partitions start.'],
      ['beforePartitionedStepCompletion(): Promise<void>', 'Called once all of them have completed.'],
    ],
  },
  'checkpoint-algorithm': {
    implemented: 'CheckpointAlgorithm',
    methods: [['isReadyToCheckpoint(): Promise<boolean>', 'Asked after each item whether the chunk should end.']],
  },
  'job-listener': {
    implemented: 'JobListener',
    methods: [
      ['beforeJob(): Promise<void>', 'Called before the first step.'],
      ['afterJob(): Promise<void>', 'Called after the last step, also after a failure or a stop.'],
    ],
  },
  'step-listener': {
    implemented: 'StepListener',
    methods: [
      ['beforeStep(): Promise<void>', 'A step listener may also have chunk, item, skip and retry methods.'],
      ['afterStep(): Promise<void>', 'Called after the step, also after a failure or a stop.'],
    ],
  },
  ...BEAN_CONTRACTS,
};

/** A definition's text must not be able to end the comment that it stands in. */
function commented(text: string): string {
  return `// ${text.replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, ' ')}`;
}

function skeletonOf({ ref, roles, properties, javaClass, module }: MissingArtifact): string {
  const contracts = roles.map((role) => CONTRACTS[role]);
  const types = [
    'ArtifactContext',
    ...contracts.flatMap(({ implemented, types = [] }) => [implemented ?? [], types].flat()),
  ];
  const [file, exported] = module.split('#');
  const stem = (exported ?? parse(file).name.split('.').at(-1)!).replace(/[^\p{L}\d_$]/gu, '');
  const capital = stem.replace(/^./u, (first) => first.toUpperCase());
  const name = /^\p{Lu}/u.test(capital) && ![...types, 'Error', 'Promise'].includes(capital) ? capital : `My${capital}`;
  const methods = [...new Map(contracts.flatMap((contract) => contract.methods))].flatMap(([signature, comment]) => [
    '',
    `  /** ${comment} */`,
    `  ${signature.includes('Promise<') ? 'async ' : ''}${signature} {`,
    `    throw new Error('${name}.${signature.split('(')[0]} is still a skeleton. Fill it in.');`,
    '  }',
  ]);
  const interfaces = contracts.flatMap(({ implemented }) => implemented ?? []).join(', ');
  return [
    `import type { ${[...new Set(types)].sort().join(', ')} } from 'stepwell';`,
    '',
    commented(javaClass ? `Takes the place of the Java class ${javaClass}.` : `The job calls this "${ref}".`),
    `${exported ? '' : 'export default '}class ${name}${interfaces && ` implements ${interfaces}`} {`,
    ...(properties.length > 0 ? [`  ${commented(`context.properties holds ${properties.join(', ')}.`)}`] : []),
    '  constructor(private readonly context: ArtifactContext) {}',
    ...methods,
    '}',
    ...(exported ? ['', `export { ${name} as ${stem || 'default'} };`] : []),
    '',
  ].join('\n');
}

/** Writes a module for each artifact whose place is a TypeScript file inside its package. It never replaces a file. */
export function writeSkeletons(artifacts: MissingArtifact[]): { ref: string; roles: ArtifactRole[]; file: string }[] {
  return artifacts.flatMap((artifact) => {
    const file = resolve(artifact.folder, artifact.module.split('#')[0]);
    if (!file.endsWith('.ts') || isAbsolute(pathWithin(artifact.folder, file)) || fs.existsSync(file)) return [];
    fs.mkdirSync(dirname(file), { recursive: true });
    fs.writeFileSync(file, skeletonOf(artifact), { flag: 'wx' });
    return { ref: artifact.ref, roles: artifact.roles, file };
  });
}
