import type { BeanRole } from '../definition/reading.ts';

export interface Contract {
  implemented?: string;
  /** Other types that the methods name. */
  types?: string[];
  /** Each with its comment. All of them throw. */
  methods: [signature: string, comment: string][];
}

/** What a skeleton holds for each of the roles that only a Spring job has. */
export const BEAN_CONTRACTS: Record<BeanRole, Contract> = {
  bean: { methods: [] },
  stream: {
    implemented: 'ItemStream',
    methods: [['update(executionContext: Map<string, unknown>): Promise<void>', 'Saves its state before each commit.']],
  },
  partitioner: {
    implemented: 'Partitioner',
    methods: [
      [
        'partition(gridSize: number): Promise<Record<string, Record<string, unknown>>>',
        "Gives each partition's context, by name.",
      ],
    ],
  },
  'skip-policy': {
    implemented: 'SkipPolicy',
    methods: [['shouldSkip(error: unknown, skipCount: number): boolean', 'Says whether to skip the item.']],
  },
  'job-validator': {
    implemented: 'JobParametersValidator',
    methods: [['validate(parameters: Record<string, string>): Promise<void>', 'Throws to refuse a launch.']],
  },
  incrementer: {
    implemented: 'JobParametersIncrementer',
    methods: [
      [
        'getNext(parameters: Record<string, string>): Promise<Record<string, string | number>>',
        "Gives the next instance's parameters.",
      ],
    ],
  },
  'parameters-extractor': {
    implemented: 'JobParametersExtractor',
    methods: [['getJobParameters(): Promise<Record<string, string>>', "Gives the inner job's parameters."]],
  },
  'item-validator': {
    implemented: 'Validator',
    methods: [['validate(item: unknown): Promise<void>', 'Throws a ValidationError for a bad item.']],
  },
  classifier: {
    implemented: 'Classifier',
    methods: [['classify(item: unknown): unknown', "Gives the item's writer or processor."]],
  },
  'line-mapper': {
    implemented: 'LineMapper',
    methods: [['mapLine(line: string, lineNumber: number): Promise<unknown>', "Gives the line's item."]],
  },
  'line-tokenizer': {
    implemented: 'LineTokenizer',
    methods: [['tokenize(line: string): Promise<string[] | Record<string, string>>', "Gives the line's fields."]],
  },
  'field-set-mapper': {
    implemented: 'FieldSetMapper',
    types: ['FieldSet'],
    methods: [['mapFieldSet(fields: FieldSet): Promise<unknown>', "Gives the item of a line's fields."]],
  },
  'line-callback': {
    implemented: 'LineCallbackHandler',
    methods: [['handleLine(line: string): Promise<void>', 'Gets each line that linesToSkip passes over.']],
  },
  'line-aggregator': {
    implemented: 'LineAggregator',
    methods: [['aggregate(item: unknown): Promise<string>', "Gives the item's line."]],
  },
  'field-extractor': {
    implemented: 'FieldExtractor',
    methods: [['extract(item: unknown): Promise<unknown[]>', "Gives the item's fields."]],
  },
  'header-callback': {
    implemented: 'FlatFileHeaderCallback',
    types: ['TextWriter'],
    methods: [['writeHeader(writer: TextWriter): Promise<void>', 'Writes the header, without a line end.']],
  },
  'footer-callback': {
    implemented: 'FlatFileFooterCallback',
    types: ['TextWriter'],
    methods: [['writeFooter(writer: TextWriter): Promise<void>', 'Writes the footer.']],
  },
};
