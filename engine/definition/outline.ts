import type { Place } from '../errors.ts';
import type { JobDefinition } from './definition.ts';
import { childOf, childrenOf } from './grammar.ts';
import type { ArtifactRole } from './reading.ts';
import { readJob } from './resolve.ts';
import { placeholdersIn } from './spring/container.ts';

export interface ArtifactUse {
  ref: string;
  role: ArtifactRole;
  place: Place;
}

/** The job-level properties that `--set` can replace, as they are written. */
export function jobProperties({ root, dialect }: JobDefinition): { name: string; value: string }[] {
  if (dialect === 'spring') return [...placeholdersIn(root)].map(([name, value]) => ({ name, value }));
  return childrenOf(childOf(root, 'properties'), 'property')
    .map(({ attributes: { name = '', value = '' } }) => ({ name, value }))
    .filter(({ name }) => name !== '');
}

/** Every artifact, with the role that the job gives it. A `ref` that depends on a parameter is given by its default. */
export function artifactsOf(definition: JobDefinition): ArtifactUse[] {
  return readJob(definition, null)
    .reading.artifacts.map(({ ref, role, place }) => ({ ref: ref.text.trim(), role, place }))
    .filter(({ ref }) => ref !== '');
}
