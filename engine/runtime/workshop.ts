import { join } from 'node:path';
import type { BuiltInContext, DeclaredFile, InputState, Publication } from '../artifacts/built-in.ts';
import { findBuiltIn } from '../artifacts/catalog.ts';
import { declaredFiles } from '../artifacts/declared-files.ts';
import { threadSpares } from '../artifacts/files/spare-buffers.ts';
import { type Artifact, type ArtifactRole, createBuiltIn, inRole, instantiate } from '../artifacts/loader.ts';
import type { BeanCache, BeanFactory } from '../artifacts/spring/bean-factory.ts';
import { type ArtifactRef, type Job, type Properties, withParts } from '../definition/model.ts';
import { StepwellError } from '../errors.ts';
import { stepFileName } from '../instance/commit-log.ts';
import { filesOf } from '../instance/files.ts';
import { publishedSpellings, type SpellingsOf } from '../instance/published-spellings.ts';
import { scratchRoot } from '../instance/recovery.ts';
import type { Branch } from './branch.ts';
import type { LiveStepContext } from './contexts.ts';
import type { Listeners } from './listeners.ts';

const filesByJob = new WeakMap<Job, DeclaredFile[]>();

/** What the workshops of one branch share: the beans that outlive a step, and the step that they are now serving. */
const sharedByBranch = new WeakMap<Branch, { beans: BeanCache; step: LiveStepContext | null }>();

export function declaredFilesOf({ job, assignment: { definition, workingFolder } }: Branch): DeclaredFile[] {
  if (!filesByJob.has(job)) filesByJob.set(job, declaredFiles(job, definition.home, workingFolder));
  return filesByJob.get(job)!;
}

const hasSeveralSteps = ({ elements }: Job): boolean => elements.length > 1 || elements[0].kind !== 'step';

function publishedBy(instanceFolder: string): string[] {
  return filesOf(instanceFolder).flatMap(({ role, path }) => (role === 'wrote' ? [path] : []));
}

export function stagingTagOf({ assignment }: Branch, step: string): string {
  return `${assignment.stagingTag}-${stepFileName(step).slice(0, 8)}`;
}

/** Builds the artifacts of a job, step or partition with their context, and keeps what its built-ins report. */
export class Workshop {
  /** The step's reader, for a mapper to divide. */
  stepReader: ArtifactRef | null = null;
  expectedColumns: readonly string[] = [];
  readonly inputs = new Map<string, InputState>();
  readonly outputs: Publication[] = [];
  rows: { in: number; written: number } | null = null;
  /** Whether any of the artifacts is a user's code. */
  hasUsersCode = false;
  private spellings: SpellingsOf | undefined;
  private beans: Promise<BeanFactory> | undefined;
  private readonly branch: Branch;
  private readonly step: LiveStepContext | null;
  private readonly partition: BuiltInContext['partition'];

  constructor(branch: Branch, step: LiveStepContext | null = null, partition: BuiltInContext['partition'] = null) {
    this.branch = branch;
    this.step = step;
    this.partition = partition;
    sharedByBranch.set(branch, { beans: sharedByBranch.get(branch)?.beans ?? new Map(), step });
  }

  async create<Users, BuiltIn = Users>(ref: ArtifactRef, role: ArtifactRole): Promise<Artifact<Users, BuiltIn>> {
    const { home } = this.branch.assignment.definition;
    if (ref.bean) {
      this.hasUsersCode ||= withParts([ref]).some((part) => !part.bean?.stock && !findBuiltIn(part.ref));
      return (await (this.beans ??= this.beanFactory())).create(ref, role);
    }
    const built = await instantiate(ref, role, home, this.contextFor(ref.properties));
    this.hasUsersCode ||= !built.builtIn;
    return inRole(built, ref, role);
  }

  /** For an artifact that was read before the execution contexts were known (rule G9). */
  createLate<Users, BuiltIn = Users>(ref: ArtifactRef, role: ArtifactRole): Promise<Artifact<Users, BuiltIn>> {
    const jobExecutionContext = this.branch.context.executionContext;
    return this.create(
      ref.bean?.rebind({ jobExecutionContext, stepExecutionContext: this.step?.executionContext }) ?? ref,
      role,
    );
  }

  async addListeners(refs: readonly ArtifactRef[], listeners: Listeners): Promise<void> {
    for (const ref of refs) listeners.add((await this.createLate<object>(ref, 'listener')).instance);
  }

  private async beanFactory(): Promise<BeanFactory> {
    const { branch } = this;
    const { BeanFactory } = await import('../artifacts/spring/bean-factory.ts');
    return new BeanFactory({
      home: branch.assignment.definition.home,
      caches: { job: sharedByBranch.get(branch)!.beans, step: new Map() },
      contextFor: (values, outlivesStep) =>
        this.contextFor(
          values as Properties,
          this.partition,
          () => (outlivesStep ? sharedByBranch.get(branch)! : { step: this.step }).step,
        ),
    });
  }

  private contextFor(
    properties: Properties,
    partition = this.partition,
    currentStep = () => this.step,
  ): BuiltInContext {
    const { branch, step } = this;
    const { assignment, job, registrar } = branch;
    const { workingFolder, clock } = assignment;
    const stepName = step?.stepName ?? '';
    const label = (): string => `[${currentStep()?.stepName ?? job.name}${partition ? ` #${partition.index}` : ''}]`;
    const scratch = join(scratchRoot(assignment.instanceFolder), stepFileName(stepName));
    return {
      properties: { ...properties },
      job: branch.context,
      get step() {
        const current = currentStep();
        if (current) return current;
        throw new StepwellError(
          'no-step',
          'A job listener or a decider runs outside any step, so it has no step context.',
        );
      },
      log: {
        info: (...parts) => console.log('%s', label(), ...parts),
        warn: (...parts) => console.log('%s warning:', label(), ...parts),
        error: (...parts) => console.log('%s error:', label(), ...parts),
      },
      signal: branch.signal,
      workingFolder,
      clock,
      stagingTag: stagingTagOf(branch, stepName),
      scratchFolder: partition ? join(scratch, `partition-${partition.index}`) : scratch,
      partition,
      spares: threadSpares,
      outputLedger: assignment.outputLedger,
      publishedFiles: assignment.dryRunRows === undefined ? () => publishedBy(assignment.instanceFolder) : undefined,
      spellingsOf: hasSeveralSteps(job)
        ? (path, size) => (this.spellings ??= publishedSpellings(assignment.instanceFolder))(path, size)
        : undefined,
      stepReader: this.stepReader,
      expectedColumns: () => this.expectedColumns,
      declaredFiles: () => declaredFilesOf(branch),
      create: async <BuiltIn>(ref: string, given: Properties, expected?: readonly string[]) => {
        // One of Spring's readers is more than its properties.
        if (given === this.stepReader?.properties && this.stepReader.bean)
          return (await this.create<BuiltIn>(this.stepReader, 'reader')).instance;
        const declaration = findBuiltIn(ref);
        if (!declaration) throw new StepwellError('missing-artifact', `"${ref}" is not a built-in.`);
        const artifact = { ref, properties: given, place: {} };
        // The share is for the step's own reader: a lookup in the same file needs all of it.
        const context = this.contextFor(given, partition && { index: partition.index, share: undefined });
        if (expected) context.expectedColumns = () => expected;
        return (await createBuiltIn(declaration, artifact, context)) as BuiltIn;
      },
      runJob: (name, parameters) => registrar.runJob(name, parameters),
      note: (text) => void registrar.noted(text).catch(console.error),
      recordInput: (input) => void this.inputs.set(input.path, input),
      recordOutput: (output) => void this.outputs.push(output),
      recordRows: (rows) => void (this.rows = rows),
    };
  }
}
