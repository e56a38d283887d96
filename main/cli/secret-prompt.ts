import { createInterface } from 'node:readline';
import { Refusal } from '../../engine/errors.ts';
import { inert } from './text.ts';

/** Reads a line from the terminal without showing it. */
export function askSecret(name: string): Promise<string> {
  const lines = createInterface({ input: process.stdin, terminal: true });
  process.stderr.write(`${inert(name)} (secret, not shown): `);
  return new Promise<string>((resolve, reject) => {
    lines.on('line', resolve).on('close', () => reject(new Refusal('missing-secret', `"${name}" was not given.`)));
  }).finally(() => {
    lines.close();
    process.stderr.write('\n');
  });
}
