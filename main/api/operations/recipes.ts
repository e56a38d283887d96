import * as z from 'zod/mini';
import type { FormulaFunction } from '../../../engine/formula/signatures.ts';
import { folderOf } from '../../../engine/operator/requests.ts';
import type { DryRunView } from '../../../engine/operator/views.ts';
import { recipeSchema, sourceSchema } from '../../../engine/recipe/recipe.ts';
import type {
  InputSample,
  OutputPlan,
  Recipe,
  SavedRecipe,
  ShapedSample,
  Source,
  SourceSample,
} from '../../../engine/recipe/views.ts';
import { absolutePath } from '../app/folders.ts';
import { operation } from '../operation.ts';
import { launchRequest } from './runs.ts';

const TRIED_ROWS = 1000;

const tools = (): Promise<typeof import('../../../engine/recipe/tools.ts')> =>
  import('../../../engine/recipe/tools.ts');

const text = z.string();
/** A name of the caller's choosing, under which `cancelPreviews` ends the question. */
const asker = z.optional(text);
/** The name that the recipe had when it was opened for editing. */
const replaces = z.optional(text);
const recipe = recipeSchema;

/** "New job from a file", and the previews that it shares with the launcher. */
export const recipes = {
  /** Call when previews are about to be wanted, so that the first finds its process started. */
  expectPreviews: operation(z.object({}), async (): Promise<void> => (await tools()).expectPreviews()),
  cancelPreviews: operation(z.object({ asker: text }), async ({ asker }): Promise<void> =>
    (await tools()).cancelPreviews(asker),
  ),
  /** For a file, a folder, a pattern or some files of one folder. Its columns are left for `sampleSource` to give. */
  startRecipe: operation(
    z.object({ paths: z.array(text).check(z.minLength(1)), asker }),
    async ({ paths, asker }, { operator, caller }): Promise<Recipe> => {
      const { inputPathFor, preview, starterRecipe } = await tools();
      const path = await inputPathFor(paths.map((typed) => absolutePath(caller.workingFolder, typed)));
      return starterRecipe(await preview('guessSource', { path }, asker), operator.library, caller.workingFolder);
    },
  ),
  guessSource: operation(
    z.object({ path: text, reader: z.optional(sourceSchema.shape.reader), asker }),
    async ({ path, reader, asker }, { caller }): Promise<Source> =>
      (await tools()).preview('guessSource', { path: absolutePath(caller.workingFolder, path), reader }, asker),
  ),
  sampleSource: operation(z.object({ source: sourceSchema, asker }), async ({ source, asker }): Promise<SourceSample> =>
    (await tools()).preview('sampleSource', source, asker),
  ),
  /** The first rows of one of the inputs that `planLaunch` lists. */
  sampleInput: operation(
    z.extend(launchRequest, { path: text }),
    async ({ path, ...request }, { operator, caller }): Promise<InputSample> => {
      const { launchSource, sampleInput } = await tools();
      const intent = operator.launcher.intentToLaunch(request, caller);
      return sampleInput(launchSource(intent, folderOf(request, caller), path));
    },
  ),
  shapeSample: operation(z.object({ recipe, asker }), async ({ recipe, asker }): Promise<ShapedSample> =>
    (await tools()).preview('shapeSample', recipe, asker),
  ),
  formulaFunctions: operation(
    z.object({}),
    async (): Promise<readonly FormulaFunction[]> => (await tools()).formulaFunctions,
  ),
  planRecipeOutput: operation(
    z.object({ recipe, replaces }),
    async ({ recipe, replaces }, { operator }): Promise<OutputPlan> => {
      const { nameProblems, planOutput } = await tools();
      const plan = await planOutput(recipe);
      return { ...plan, problems: [...plan.problems, ...nameProblems(operator.library, recipe, replaces)] };
    },
  ),
  recipeXml: operation(z.object({ recipe }), async ({ recipe }): Promise<string> => (await tools()).jobXml(recipe)),
  /** A dry run of the very job that saving would make. */
  tryRecipe: operation(z.object({ recipe }), async ({ recipe }, { operator, caller }): Promise<DryRunView> =>
    (await tools()).withPackage(recipe, (job) => operator.dryRun({ job }, TRIED_ROWS, caller)),
  ),
  saveRecipe: operation(
    z.object({ recipe, replaces }),
    async ({ recipe, replaces }, { operator }): Promise<{ job: string }> => {
      const job = await (await tools()).saveRecipe(operator.library, recipe, replaces);
      operator.announce({ type: 'changed', subject: 'library' });
      return { job };
    },
  ),
  openRecipe: operation(z.object({ job: text }), async ({ job }, { operator }): Promise<SavedRecipe | null> =>
    (await tools()).openRecipe(operator.library, job),
  ),
};
