import { each } from '../grammar.ts';
import type { ArtifactRole } from '../reading.ts';

// What Spring's own classes take. They are known by their simple names, which Spring Batch 4, 5 and 6 share.

export type Kind =
  | 'text'
  | 'integer'
  | 'boolean'
  /** A list, or one text with commas. */
  | 'texts'
  | 'integers'
  | 'command'
  | 'resource'
  | 'any'
  /** It tunes a part of Spring that has no counterpart here, and cannot change a result. */
  | 'unused'
  | { role: ArtifactRole | 'setting'; shape?: 'list' | 'map'; usersOnly?: true }
  /** Only Spring's default is supported. */
  | { only: string; instead: string };

export interface Stock {
  /** A `setting` is read here, and never built. */
  role: ArtifactRole | 'setting';
  properties?: Record<string, Kind>;
  required?: readonly string[];
  /** The names of the arguments of each constructor. */
  constructors?: readonly (readonly string[])[];
}

const setting = { role: 'setting' } as const;
const target = { role: 'bean', usersOnly: true } as const;
const stream = {
  name: 'unused',
  saveState: { only: 'true', instead: 'A checkpoint is always kept. Remove the property.' },
} as const;
const reader = {
  ...stream,
  resource: 'resource',
  strict: 'boolean',
  maxItemCount: 'integer',
  currentItemCount: 'integer',
} as const;
const writer = {
  ...stream,
  resource: 'resource',
  encoding: 'text',
  shouldDeleteIfEmpty: 'boolean',
  transactional: 'unused',
  forceSync: 'unused',
} as const;
const tokenizer = { names: 'texts', strict: 'boolean' } as const;
const extractor = { fieldExtractor: { role: 'field-extractor' } } as const;

function adapter(role: ArtifactRole): Stock {
  return {
    role,
    properties: { targetObject: target, targetMethod: 'text', arguments: 'any' },
    required: ['targetObject', 'targetMethod'],
  };
}

function holding(role: Stock['role'], name: string, kind: Kind, others: Record<string, Kind> = {}): Stock {
  return { role, properties: { [name]: kind, ...others }, required: [name], constructors: [[name]] };
}

const FILES: Record<string, Stock> = {
  FlatFileItemReader: {
    role: 'reader',
    properties: {
      ...reader,
      lineMapper: { role: 'line-mapper' },
      encoding: 'text',
      linesToSkip: 'integer',
      comments: 'texts',
      skippedLinesCallback: { role: 'line-callback' },
      recordSeparatorPolicy: setting,
    },
    required: ['resource', 'lineMapper'],
    constructors: [['lineMapper'], ['resource', 'lineMapper']],
  },
  JsonItemReader: {
    role: 'reader',
    properties: { ...reader, jsonObjectReader: setting },
    required: ['resource'],
    constructors: [['jsonObjectReader'], ['resource', 'jsonObjectReader']],
  },
  StaxEventItemReader: {
    role: 'reader',
    properties: { ...reader, encoding: 'text', fragmentRootElementName: 'text', unmarshaller: setting },
    required: ['resource', 'fragmentRootElementName'],
    constructors: [['unmarshaller']],
  },
  FlatFileItemWriter: {
    role: 'writer',
    properties: {
      ...writer,
      lineAggregator: { role: 'line-aggregator' },
      lineSeparator: 'text',
      headerCallback: { role: 'header-callback' },
      footerCallback: { role: 'footer-callback' },
      appendAllowed: 'boolean',
      itemCountLimitPerResource: 'integer',
      shouldDeleteIfExists: 'boolean',
    },
    required: ['resource', 'lineAggregator'],
    constructors: [['lineAggregator'], ['resource', 'lineAggregator']],
  },
  JsonFileItemWriter: {
    role: 'writer',
    properties: { ...writer, jsonObjectMarshaller: setting, lineSeparator: 'text', shouldDeleteIfExists: 'boolean' },
    required: ['resource'],
    constructors: [['resource', 'jsonObjectMarshaller']],
  },
  StaxEventItemWriter: {
    role: 'writer',
    properties: {
      ...writer,
      marshaller: setting,
      rootTagName: 'text',
      rootElementAttributes: 'any',
      overwriteOutput: 'boolean',
      version: { only: '1.0', instead: 'Remove the property.' },
    },
    required: ['resource', 'marshaller'],
    constructors: [['marshaller'], ['resource', 'marshaller']],
  },
  MultiResourcePartitioner: {
    role: 'partitioner',
    properties: { resources: 'resource', keyName: 'text' },
    required: ['resources'],
  },
  ...each(
    ['FileSystemResource', 'PathResource', 'UrlResource', 'ClassPathResource'],
    holding('setting', 'path', 'resource'),
  ),
  ...each(['SimpleRecordSeparatorPolicy', 'DefaultRecordSeparatorPolicy'], setting),
  ...each(['JacksonJsonObjectReader', 'GsonJsonObjectReader'], holding('setting', 'itemType', 'text')),
  ...each(['JacksonJsonObjectMarshaller', 'GsonJsonObjectMarshaller'], setting),
  XStreamMarshaller: {
    role: 'setting',
    properties: { aliases: 'any', typePermissions: 'unused', supportedClasses: 'unused' },
  },
  Jaxb2Marshaller: { role: 'setting', properties: { classesToBeBound: 'texts' } },
};

const LINES: Record<string, Stock> = {
  DefaultLineMapper: {
    role: 'line-mapper',
    properties: { lineTokenizer: { role: 'line-tokenizer' }, fieldSetMapper: { role: 'field-set-mapper' } },
    required: ['lineTokenizer', 'fieldSetMapper'],
  },
  ...each(['PassThroughLineMapper', 'JsonLineMapper'], { role: 'line-mapper' }),
  PatternMatchingCompositeLineMapper: {
    role: 'line-mapper',
    properties: {
      tokenizers: { role: 'line-tokenizer', shape: 'map' },
      fieldSetMappers: { role: 'field-set-mapper', shape: 'map' },
    },
    required: ['tokenizers', 'fieldSetMappers'],
    constructors: [['tokenizers', 'fieldSetMappers']],
  },
  DelimitedLineTokenizer: {
    role: 'line-tokenizer',
    properties: { ...tokenizer, delimiter: 'text', quoteCharacter: 'text', includedFields: 'integers' },
    constructors: [['delimiter']],
  },
  FixedLengthTokenizer: holding('line-tokenizer', 'columns', 'texts', tokenizer),
  PatternMatchingCompositeLineTokenizer: holding('line-tokenizer', 'tokenizers', {
    role: 'line-tokenizer',
    shape: 'map',
  }),
  BeanWrapperFieldSetMapper: {
    role: 'field-set-mapper',
    properties: { targetType: 'text', prototypeBeanName: 'text', strict: 'unused', distanceLimit: 'unused' },
  },
  RecordFieldSetMapper: holding('field-set-mapper', 'targetType', 'text'),
  ...each(['PassThroughFieldSetMapper', 'ArrayFieldSetMapper'], { role: 'field-set-mapper' }),
  DelimitedLineAggregator: {
    role: 'line-aggregator',
    properties: { ...extractor, delimiter: 'text', quoteCharacter: 'text' },
  },
  FormatterLineAggregator: holding('line-aggregator', 'format', 'text', {
    ...extractor,
    locale: 'text',
    minimumLength: 'integer',
    maximumLength: 'integer',
  }),
  PassThroughLineAggregator: { role: 'line-aggregator' },
  BeanWrapperFieldExtractor: holding('field-extractor', 'names', 'texts'),
  RecordFieldExtractor: holding('field-extractor', 'targetType', 'text', { names: 'texts' }),
  PassThroughFieldExtractor: { role: 'field-extractor' },
};

const ITEMS: Record<string, Stock> = {
  CompositeItemProcessor: holding('processor', 'delegates', { role: 'processor', shape: 'list' }),
  CompositeItemWriter: holding(
    'writer',
    'delegates',
    { role: 'writer', shape: 'list' },
    { ignoreItemStream: 'boolean' },
  ),
  ClassifierCompositeItemProcessor: holding('processor', 'classifier', { role: 'classifier' }),
  ClassifierCompositeItemWriter: holding('writer', 'classifier', { role: 'classifier' }),
  PassThroughItemProcessor: { role: 'processor' },
  ValidatingItemProcessor: holding('processor', 'validator', { role: 'item-validator' }, { filter: 'boolean' }),
  ListItemReader: holding('reader', 'list', 'any'),
  ItemReaderAdapter: adapter('reader'),
  ItemProcessorAdapter: adapter('processor'),
  ItemWriterAdapter: adapter('writer'),
};

const STEPS: Record<string, Stock> = {
  MethodInvokingTaskletAdapter: adapter('tasklet'),
  SystemCommandTasklet: {
    role: 'tasklet',
    properties: {
      command: 'command',
      timeout: 'integer',
      workingDirectory: 'text',
      environmentParams: 'texts',
      systemProcessExitCodeMapper: setting,
      ...each(
        ['terminationCheckInterval', 'interruptOnCancel', 'taskExecutor', 'jobExplorer', 'jobRepository'],
        'unused',
      ),
    },
    required: ['command'],
  },
  JobStep: holding('tasklet', 'job', 'text', { jobParametersExtractor: { role: 'parameters-extractor' } }),
  DefaultJobParametersExtractor: {
    role: 'parameters-extractor',
    properties: { keys: 'texts', useAllParentParameters: 'boolean' },
  },
  ExecutionContextPromotionListener: holding('step-listener', 'keys', 'texts', {
    statuses: 'texts',
    strict: 'boolean',
  }),
  JobParameterExecutionContextCopyListener: { role: 'step-listener', properties: { keys: 'texts' } },
  NoWorkFoundStepExecutionListener: { role: 'step-listener' },
  StepListenerFactoryBean: holding('step-listener', 'delegate', { role: 'step-listener' }, { metaDataMap: 'any' }),
  JobListenerFactoryBean: holding('job-listener', 'delegate', { role: 'job-listener' }, { metaDataMap: 'any' }),
  SimplePartitioner: { role: 'partitioner' },
  DefaultJobParametersValidator: {
    role: 'job-validator',
    properties: { requiredKeys: 'texts', optionalKeys: 'texts' },
    constructors: [['requiredKeys', 'optionalKeys']],
  },
  CompositeJobParametersValidator: holding('job-validator', 'validators', { role: 'job-validator', shape: 'list' }),
  RunIdIncrementer: { role: 'incrementer', properties: { key: 'text' } },
  ...each(['AlwaysSkipItemSkipPolicy', 'NeverSkipItemSkipPolicy'], { role: 'skip-policy' }),
  LimitCheckingItemSkipPolicy: {
    role: 'skip-policy',
    properties: { skipLimit: 'integer', skippableExceptionMap: 'any' },
    constructors: [['skipLimit', 'skippableExceptionMap']],
  },
  SimpleCompletionPolicy: {
    role: 'checkpoint-algorithm',
    properties: { chunkSize: 'integer' },
    constructors: [['chunkSize']],
  },
  TimeoutTerminationPolicy: {
    role: 'checkpoint-algorithm',
    properties: { timeout: 'integer' },
    constructors: [['timeout']],
  },
  SimpleRetryPolicy: {
    role: 'setting',
    properties: { maxAttempts: 'integer', retryableExceptions: 'any' },
    constructors: [['maxAttempts'], ['maxAttempts', 'retryableExceptions']],
  },
  ...each(['NeverRetryPolicy', 'SimpleSystemProcessExitCodeMapper'], setting),
};

export const STOCK: Record<string, Stock> = { ...FILES, ...LINES, ...ITEMS, ...STEPS };

/** Constructor arguments that are named otherwise than the property that they set. */
export const SYNONYMS: Record<string, string> = { ranges: 'columns', skippableExceptions: 'skippableExceptionMap' };

/** The simple name of a class of Spring's that is supported. */
export function stockNameOf(className: string): string | undefined {
  const name = /^org\.springframework\.(?:\w+\.)*(\w+)$/.exec(className)?.[1];
  return name !== undefined && Object.hasOwn(STOCK, name) ? name : undefined;
}

const ALTERNATIVES: [RegExp, string][] = [
  [/(Jdbc|Jpa|Hibernate|Repository|StoredProcedure)\w*Reader$/, 'Use a bean of class "sqlReader"'],
  [/(Jdbc|Jpa|Hibernate|Repository)\w*Writer$/, 'Use a bean of class "tableWriter"'],
  [/MultiResourceItemWriter$/, 'Give it a FlatFileItemWriter as its delegate'],
  [/MultiResourceItemReader$/, "Give it one of Spring's file readers as its delegate"],
  [/RegexLineTokenizer$/, 'Use a bean of class "lineReader" as the reader'],
  [/(Script|BeanValidating)ItemProcessor$/, 'Use a bean of class "transform"'],
  [/StepFactoryBean$|Step$|Job$/, "Use the batch namespace's <step> and <job>"],
];

/** What to use in place of a class of Spring's that is not supported, where something else will do. */
export function alternativeTo(className: string): string | undefined {
  return ALTERNATIVES.find(([pattern]) => pattern.test(className))?.[1];
}
