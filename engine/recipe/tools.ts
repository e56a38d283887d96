// What the host loads when a recipe is first asked about.

export { formulaFunctions } from '../formula/signatures.ts';
export { jobXml } from './job-xml.ts';
export { launchSource, sampleInput } from './launch-source.ts';
export { planOutput } from './output.ts';
export { cancelPreviews, expectPreviews, preview } from './previews.ts';
export { nameProblems, openRecipe, saveRecipe, withPackage } from './shelf.ts';
export { inputPathFor } from './input-path.ts';
export { starterRecipe } from './starter.ts';
