import fs from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { Refusal } from '../errors.ts';
import { didYouMean } from '../suggestion.ts';

export const MANIFEST = 'stepwell.json';
const MAX_MANIFEST_BYTES = 2 ** 20;
const PARAMETER_TYPES = ['text', 'number', 'date', 'boolean', 'choice', 'input', 'output'] as const;

const text = z.optional(z.string('must be text in quotes'));
const flag = z.optional(z.boolean('must be true or false'));
const value = z.pipe(
  z.union([z.string(), z.number(), z.boolean()], 'must be text, a number, true or false'),
  z.transform(String),
);

/** An unknown key is an error, because a misspelt `secret` would otherwise let a password be stored. */
function section<Shape extends z.core.$ZodShape>(shape: Shape): z.ZodMiniObject<Shape, z.core.$strict> {
  const known = Object.keys(shape);
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `has the unknown key "${issue.keys[0]}".${didYouMean(issue.keys[0], known) || ` It takes ${known.join(', ')}.`}`
        : 'must be an object in { }',
  });
}

const refinement = section({
  label: text,
  description: text,
  type: z.optional(z.enum(PARAMETER_TYPES, `must be one of ${PARAMETER_TYPES.join(', ')}`)),
  choices: z.optional(z.array(value, 'must be a list in [ ]').check(z.minLength(1, 'must not be empty'))),
  default: z.optional(value),
  required: flag,
  identifying: flag,
  secret: flag,
}).check(
  z.refine((given) => given.type !== 'choice' || !!given.choices, 'is a choice, so it needs "choices"'),
  z.refine(
    (given) => given.default === undefined || (given.choices?.includes(given.default) ?? true),
    'has a default that is not among its choices',
  ),
  z.refine((given) => !given.secret || given.default === undefined, 'is a secret, so it may not have a default'),
);

const parameters = z.optional(z.record(z.string(), refinement, 'must be an object with a key for each parameter'));

const schema = section({
  $schema: text,
  name: text,
  description: text,
  parameters,
  jobs: z.optional(
    z.record(z.string(), section({ description: text, parameters }), 'must be an object with a key for each job'),
  ),
});

export type Refinement = z.infer<typeof refinement>;
export type Manifest = z.infer<typeof schema> & { folder: string };

/** The first `stepwell.json` in these folders, if there is one. */
export function findManifest(folders: readonly string[]): Manifest | undefined {
  const folder = folders.find((candidate) => fs.existsSync(join(candidate, MANIFEST)));
  if (folder === undefined) return undefined;
  const file = join(folder, MANIFEST);
  const refusal = (message: string): Refusal => new Refusal('bad-manifest', message, { place: { file } });
  if (fs.statSync(file).size > MAX_MANIFEST_BYTES) throw refusal('This file is larger than 1 MB. Shorten it.');
  const content = new TextDecoder().decode(fs.readFileSync(file));
  let json: unknown;
  try {
    json = JSON.parse(content);
  } catch (error) {
    throw refusal(`This is not valid JSON (${(error as Error).message}). Check its commas, quotes and brackets.`);
  }
  const parsed = schema.safeParse(json);
  if (parsed.success) return { ...parsed.data, folder };
  const sentences = parsed.error.issues.map(({ path, message }) =>
    `${path.length > 0 ? `"${path.join('.')}"` : 'The file'} ${message}`.replace(/(?<![.?])$/, '.'),
  );
  throw refusal(sentences.join(' '));
}
