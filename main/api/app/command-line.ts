export interface CommandValues {
  job: string;
  parameters: Record<string, string>;
  overrides: Record<string, string>;
  /** The parameters that are secrets. The command takes each from an environment variable. */
  secrets: string[];
  workingFolder: string;
  workspace: string;
}

const SHELLS = {
  posix: {
    enter: 'cd',
    quote: (word: string) => (/^[\w@+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`),
    variable: (name: string) => `"$${name}"`,
  },
  // cmd, which the Task Scheduler runs. A percent sign is literal only outside quotes, behind a caret.
  windows: {
    enter: 'cd /d',
    quote: (word: string) =>
      /^[\w@+=:./\\-]+$/.test(word)
        ? word
        : `"${word
            .replace(/(?<!\\)(\\+)(?=["%]|$)/g, '$1$1')
            .replaceAll('"', '""')
            .replaceAll('%', '"^%"')}"`,
    variable: (name: string) => `"%${name}%"`,
  },
};

/** The line that launches the same run from a shell or a scheduler. */
export function commandLine(values: CommandValues, platform: NodeJS.Platform = process.platform): string {
  const { enter, quote, variable } = SHELLS[platform === 'win32' ? 'windows' : 'posix'];
  const parameter = ([name, value]: [string, string]): string =>
    values.secrets.includes(name)
      ? quote(`${name}=`) + variable(name.toUpperCase().replace(/\W|^(?=\d)/g, '_'))
      : quote(`${name}=${value}`);
  return [
    `${enter} ${quote(values.workingFolder)} && stepwell run ${quote(values.job)}`,
    ...Object.entries(values.parameters).map(parameter),
    ...Object.entries(values.overrides).map(([name, value]) => `--set ${quote(`${name}=${value}`)}`),
    `--workspace ${quote(values.workspace)}`,
  ].join(' ');
}
