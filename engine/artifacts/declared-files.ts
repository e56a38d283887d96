import {
  allSteps,
  type ArtifactRef,
  type Job,
  partsOf,
  type Step,
  type StepWork,
  withParts,
} from '../definition/model.ts';
import { StepwellError } from '../errors.ts';
import type { DeclaredFile } from './built-in.ts';
import { findBuiltIn } from './catalog.ts';
import type { PropertyDeclarations, SettingsOf } from './declaration.ts';
import { type ArtifactHome, locate } from './locator.ts';
import { propertyOf, settingsOf } from './settings.ts';

const BUILT_INS: ArtifactHome = { folders: [], aliases: {} };

export function ownWorkers({ body }: StepWork): ArtifactRef[] {
  if (body.kind === 'chunk') return [body.reader, ...(body.processor ? [body.processor] : []), body.writer];
  return [body.kind === 'batchlet' ? body.batchlet : body.tasklet];
}

/** The artifacts that do a step's work, and then the built-ins that a Spring step's beans hold, each once. */
export function workersOf(work: StepWork): ArtifactRef[] {
  const own = ownWorkers(work);
  const held = withParts([...own, ...work.listeners, ...(work.streams ?? [])]).filter(
    ({ ref, bean }) => bean && findBuiltIn(ref),
  );
  return [...new Map([...own, ...held].map((artifact) => [artifact.bean?.identity ?? artifact, artifact])).values()];
}

/** The built-in readers or writers that the step opens and commits: its own first, if that is one. */
export function builtInsOf(work: StepWork, role: 'reader' | 'writer', home: ArtifactHome): ArtifactRef[] {
  return workersOf(work).filter(({ ref }) => {
    const location = locate(ref, home);
    return location.kind === 'built-in' && location.declaration.role === role;
  });
}

/** Whether all that a writer does is done by built-ins, so that none of it is visible until it is published. */
export function writesByBuiltIns(writer: ArtifactRef, home: ArtifactHome): boolean {
  if (writer.bean?.stock === 'CompositeItemWriter')
    return partsOf(writer).every((part) => writesByBuiltIns(part, home));
  return locate(writer.ref, home).kind === 'built-in';
}

/** For what can be told of a step before it begins. A value that is wrong or not known yet fails when it does. */
export function whereKnown<T>(tell: () => T[]): T[] {
  try {
    return tell();
  } catch (error) {
    if (error instanceof StepwellError) return [];
    throw error;
  }
}

/** The step's artifacts as they can be bound ahead: for each partition of a fixed plan, else once. */
export function foreseenArtifacts(step: Step): ArtifactRef[] {
  const { plan, mapper } = step.partitioning ?? {};
  const plans = plan?.partitionProperties.length ? plan.partitionProperties : [undefined];
  const workers = plans.flatMap((partitionPlan) => whereKnown(() => workersOf(step.bind({ partitionPlan }))));
  return mapper ? [...workers, mapper] : workers;
}

/** The paths that these artifacts of a step declare, where they are built-ins. */
export function filesDeclaredBy(
  step: string,
  artifacts: readonly ArtifactRef[],
  home: ArtifactHome,
  workingFolder: string,
): DeclaredFile[] {
  return artifacts.flatMap((artifact) => {
    const location = locate(artifact.ref, home);
    if (location.kind !== 'built-in') return [];
    const { declaration } = location;
    return whereKnown(() => {
      const settings = settingsOf(declaration, artifact, workingFolder);
      const writer = declaration.writerOf?.(settings as SettingsOf<PropertyDeclarations>);
      return Object.entries(settings).flatMap(([name, path]): DeclaredFile[] => {
        const { type } = propertyOf(declaration, name)!;
        if (writer && type === 'output')
          return filesDeclaredBy(step, [{ ...artifact, ...writer }], BUILT_INS, workingFolder);
        const isFile = (type === 'input' || type === 'output') && typeof path === 'string';
        return isFile ? [{ step, ref: declaration.name, direction: type, path, settings }] : [];
      });
    });
  });
}

/** Every path that the job's built-ins declare, found without running anything. */
export function declaredFiles(job: Job, home: ArtifactHome, workingFolder: string): DeclaredFile[] {
  return allSteps(job).flatMap((step) => filesDeclaredBy(step.id, foreseenArtifacts(step), home, workingFolder));
}
