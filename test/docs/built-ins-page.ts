import type { Declaration, PropertyDeclaration, Role } from '../../engine/artifacts/declaration.ts';

const HEADINGS: Record<Role, string> = {
  reader: 'Readers',
  processor: 'Processors',
  writer: 'Writers',
  batchlet: 'Batchlets',
  mapper: 'Partition mappers',
  decider: 'Deciders',
};

const TYPES = {
  text: 'text',
  integer: 'whole number',
  boolean: '`true`, `false`',
  input: 'input path',
  output: 'output path',
  formula: 'formula',
  sql: 'SQL',
  arguments: 'argument list',
};

const INTRODUCTION = `<!-- Generated from the declarations under engine/artifacts. Change those, then run \`npm run docs\`. -->

# Built-in artifacts

A job names a built-in as its \`ref\`, and sets it up with properties:

\`\`\`xml
<reader ref="excelReader">
  <properties>
    <property name="path" value="#{jobParameters['input']}"/>
    <property name="sheet" value="Orders"/>
  </properties>
</reader>
\`\`\`

A relative path starts at the folder in which the job was launched. \`stepwell validate\` reports a property that is unknown, missing or badly spelled.`;

const code = (value: unknown) => `\`${value}\``;
const tableRow = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
const table = (header: string[], rows: string[][]) =>
  [tableRow(header), `|${'---|'.repeat(header.length)}`, ...rows.map(tableRow)].join('\n');

function propertyRow([name, property]: [string, PropertyDeclaration]) {
  const type = property.type === 'choice' ? property.choices!.map(code).join(', ') : TYPES[property.type];
  const fallback = property.default === undefined || property.default === '' ? '' : code(property.default);
  return [code(name), type, property.required ? 'required' : fallback, property.description];
}

function section({ name, description, properties }: Declaration) {
  const rows = Object.entries(properties).map(propertyRow);
  return [
    `### ${name}`,
    description,
    ...(rows.length > 0 ? [table(['Property', 'Value', 'Default', 'Meaning'], rows)] : []),
  ];
}

/** The text of docs/built-ins.md. */
export function builtInsPage(builtIns: readonly Declaration[]) {
  const groups = Object.entries(HEADINGS)
    .map(([role, heading]) => ({ heading, members: builtIns.filter((builtIn) => builtIn.role === role) }))
    .filter(({ members }) => members.length > 0);
  const contents = groups.map(({ heading, members }) => [
    heading,
    members.map(({ name }) => `[${name}](#${name.toLowerCase()})`).join(', '),
  ]);
  const body = groups.flatMap(({ heading, members }) => [`## ${heading}`, ...members.flatMap(section)]);
  return `${[INTRODUCTION, table(['Role', 'Built-ins'], contents), ...body].join('\n\n')}\n`;
}
