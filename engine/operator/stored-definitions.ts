import { createHash } from 'node:crypto';
import fs from 'node:fs';
import type { JobDefinition } from '../definition/definition.ts';
import { StepwellError } from '../errors.ts';
import { makeFolder, replaceFile } from '../storage/disk.ts';
import type { Workspace } from './workspace.ts';

// Each definition that ran is kept once, as text, under the digest of its content.

export type StoredDefinition = Pick<JobDefinition, 'file' | 'name' | 'sources'>;

function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 32);
}

function intactText(workspace: Workspace, digest: string): string | undefined {
  const file = workspace.definitionFile(digest);
  const text = fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '';
  return digestOf(text) === digest ? text : undefined;
}

/** Gives the digest by which `readDefinition` finds it. */
export function storeDefinition(workspace: Workspace, { file, name, sources }: JobDefinition): string {
  const text = JSON.stringify({ file, name, sources } satisfies StoredDefinition);
  const digest = digestOf(text);
  if (intactText(workspace, digest) === undefined) {
    makeFolder(workspace.definitions, 0o700);
    replaceFile(workspace.definitionFile(digest), text);
  }
  return digest;
}

export function readDefinition(workspace: Workspace, digest: string): StoredDefinition {
  const text = intactText(workspace, digest);
  if (text !== undefined) return JSON.parse(text);
  throw new StepwellError('damaged-workspace', 'The stored copy of the definition is missing or damaged.', {
    place: { file: workspace.definitionFile(digest) },
  });
}

/** A new version of a package lies in another folder, so only the text counts. */
export function differsFromStored(workspace: Workspace, digest: string, { sources }: JobDefinition): boolean {
  const text = intactText(workspace, digest);
  const texts = (of: Record<string, string>): string => JSON.stringify(Object.values(of));
  return text !== undefined && texts((JSON.parse(text) as StoredDefinition).sources) !== texts(sources);
}
