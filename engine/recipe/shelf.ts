import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import * as z from 'zod/mini';
import { Refusal } from '../errors.ts';
import { importPackage } from '../library/importing.ts';
import { type Library, qualifiedName } from '../library/library.ts';
import { MANIFEST } from '../library/manifest.ts';
import { freeName } from '../wording.ts';
import { jobManifest, jobNameOf, jobXml } from './job-xml.ts';
import { outputsOf, planOutput } from './output.ts';
import { type Recipe, recipeSchema } from './recipe.ts';
import type { RecipeProblem, SavedRecipe } from './views.ts';

const RECIPE_FILE = 'recipe.json';
const stored = z.object({ recipe: recipeSchema, sha256: z.string() });

const digestOf = (xml: string): string => createHash('sha256').update(xml).digest('hex');
const asJson = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;

function namesIn(library: Library): Set<string> {
  const names = library.packages().flatMap(({ name, jobs }) => [name, ...jobs.map(({ id }) => id)]);
  return new Set(names.map((name) => name.toLowerCase()));
}

export function freeJobName(library: Library, wanted: string): string {
  const taken = namesIn(library);
  return freeName(jobNameOf(wanted), (name) => taken.has(name.toLowerCase()));
}

/** `replaces` is the name that the recipe had when it was opened. */
export function nameProblems(library: Library, { name }: Recipe, replaces?: string): RecipeProblem[] {
  if (name.trim() === '') return [{ about: 'name', message: 'Give the job a name.' }];
  const key = jobNameOf(name).toLowerCase();
  if ((replaces && jobNameOf(replaces).toLowerCase() === key) || !namesIn(library).has(key)) return [];
  return [{ about: 'name', message: `The library already has "${jobNameOf(name)}". Choose another name.` }];
}

/** Lends the job file of a temporary package made from the recipe. */
export async function withPackage<Result>(recipe: Recipe, use: (jobFile: string) => Promise<Result>): Promise<Result> {
  const xml = jobXml(recipe);
  const [problem] = (await planOutput(recipe)).problems;
  if (problem) throw new Refusal('bad-recipe', problem.message);
  const folder = await fs.promises.mkdtemp(join(tmpdir(), 'stepwell-recipe-'));
  try {
    const jobFile = join(folder, `${jobNameOf(recipe.name)}.xml`);
    await fs.promises.writeFile(jobFile, xml);
    await fs.promises.writeFile(join(folder, MANIFEST), asJson(jobManifest(recipe)));
    await fs.promises.writeFile(join(folder, RECIPE_FILE), asJson({ recipe, sha256: digestOf(xml) }));
    return await use(jobFile);
  } finally {
    await fs.promises.rm(folder, { recursive: true, force: true });
  }
}

/** Puts the job into the library, trusted because the user made it. Gives its `package/job` name. */
export function saveRecipe(library: Library, recipe: Recipe, replaces?: string): Promise<string> {
  const [problem] = nameProblems(library, recipe, replaces);
  if (problem) throw new Refusal('name-taken', problem.message);
  return withPackage(recipe, async (jobFile) => {
    const owner = await importPackage(library, dirname(jobFile), { name: jobNameOf(recipe.name), trust: true });
    Object.assign(owner.entry, { edited: true, source: 'New job from a file' });
    owner.save();
    return qualifiedName({ owner, job: owner.jobs[0] });
  });
}

/**
 * Null for a job that was made some other way. Saving replaces a whole package and trusts it, so one that has more
 * jobs, is linked or is not trusted has no recipe to open either.
 */
export function openRecipe(library: Library, name: string): SavedRecipe | null {
  if (!library.find(name)) return null;
  const { owner, job } = library.job(name);
  const file = join(owner.root, RECIPE_FILE);
  if (!fs.existsSync(file) || owner.entry.linked || owner.jobs.length > 1 || !owner.judge().trusted) return null;
  let saved: z.infer<typeof stored>;
  try {
    saved = stored.parse(JSON.parse(fs.readFileSync(file, 'utf8')));
  } catch {
    return null;
  }
  const { recipe, sha256 } = saved;
  return {
    recipe: { ...recipe, name: owner.name, input: { ...recipe.input, outputs: outputsOf(recipe) } },
    sourceEdited: digestOf(fs.readFileSync(job.file, 'utf8')) !== sha256,
  };
}
