import type { Validation } from '../../../engine/definition/validate.ts';
import { located } from '../../../engine/errors.ts';
import { counted } from '../../../engine/wording.ts';
import { type Command, EXIT } from '../command.ts';

function hasErrors({ problems }: Validation): boolean {
  return problems.some(({ severity }) => severity === 'error');
}

function linesOf(validation: Validation): string[] {
  const { file, jobs, problems } = validation;
  const lines = problems.map(({ severity, message, line, file: where = file }) =>
    located(severity === 'warning' ? `warning: ${message}` : message, { file: where, line }),
  );
  return hasErrors(validation) ? lines : [...lines, `${file}: valid${jobs.length > 0 ? ` (${jobs.join(', ')})` : ''}`];
}

export const validate: Command = {
  usage: 'validate <path...>',
  summary: 'Check job files, folders and archives without running any of their code',
  async run(session, paths) {
    const { validatePath } = await import('../validation.ts');
    const validations: Validation[] = [];
    for (const path of paths) validations.push(...(await validatePath(path)));
    const invalid = validations.filter(hasErrors).length;
    const summary = validations.length > 1 ? [`${counted(validations.length, 'file')}, ${invalid} with errors.`] : [];
    session.print(validations, () => [...validations.flatMap(linesOf), ...summary].join('\n'));
    return invalid > 0 ? EXIT.failed : EXIT.done;
  },
};
