import { Command as Program, CommanderError } from 'commander';
import { Refusal } from '../../engine/errors.ts';
import type { Runner } from '../../engine/runner/protocol.ts';
import packageJson from '../../package.json' with { type: 'json' };
import { errorBody } from '../api/error-body.ts';
import { type Command, EXIT } from './command.ts';
import { commands } from './commands.ts';
import { Session } from './session.ts';

const EXIT_CODES = '\nExit codes: 0 completed or done, 1 failed or invalid, 2 refused or wrong usage, 3 stopped.';

interface Invocation {
  command: Command;
  args: string[];
  options: object;
}

/** Gives nothing when commander has answered by itself, as it does for `--help`. */
function parse(program: Program, args: string[]): Invocation | undefined {
  let invocation: Invocation | undefined;
  for (const command of commands) {
    const declared = program.command(command.usage).description(command.summary);
    for (const option of command.options ?? []) declared.addOption(option);
    if (command.examples) declared.addHelpText('after', `\nExamples:\n  ${command.examples.join('\n  ')}`);
    declared.action(() => void (invocation = { command, args: declared.args, options: declared.opts() }));
  }
  try {
    // Left bare, it would take the next word for its number of rows.
    program.parse(
      args.map((word) => (word === '--dry-run' && args.includes('run') ? '--dry-run=10' : word)),
      { from: 'user' },
    );
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.code === 'commander.help' && error.exitCode !== 0) throw new Refusal('usage', 'Name a command.');
    if (error.exitCode !== 0) throw new Refusal('usage', usageMessage(error));
  }
  return invocation;
}

function usageMessage({ message }: CommanderError): string {
  const text = message.replace(/^error: (.)/, (_, first: string) => first.toUpperCase());
  return `${text}\nSee stepwell --help, or stepwell <command> --help.`;
}

/** Runs one command line and gives its exit code. */
export async function runProgram(args: string[], runner?: Runner): Promise<number> {
  // `stepwell rejects 1 | head` closes the pipe early, and that must not end a host in the middle of a run.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  const program = new Program('stepwell')
    .description('Runs restartable file-processing jobs, written in Jakarta Batch JSL or Spring Batch XML.')
    .version(packageJson.version)
    .option('--workspace <folder>', 'where history is kept (default: STEPWELL_HOME, else your data folder)')
    .option('--json', 'print one JSON document and nothing else')
    .addHelpText('after', EXIT_CODES)
    .configureHelp({ showGlobalOptions: true, subcommandTerm: (command) => command.name() })
    .configureOutput({ outputError: () => {} })
    .exitOverride();
  let session = new Session({ json: args.includes('--json'), runner });
  try {
    const invocation = parse(program, args);
    if (!invocation) return EXIT.done;
    session = new Session({ json: session.json, workspace: program.opts().workspace, runner });
    return (await invocation.command.run(session, invocation.args, invocation.options)) ?? EXIT.done;
  } catch (error) {
    const body = errorBody(error);
    if (session.json) session.print(body, () => '');
    else session.tell(body.error.message);
    return error instanceof Refusal ? EXIT.refused : EXIT.failed;
  } finally {
    await session.end();
  }
}
