// All that managing the library takes, as one module that the host loads on demand: running a job needs none of it.

export { validateFile } from '../definition/validate.ts';
export { addSkeletons, saveSource } from './editing.ts';
export { exportPackage, importPackage, linkPackage, removePackage, trustPackage } from './importing.ts';
export { deletePreset, findPreset, savePreset } from './presets.ts';
export { installSample, samples } from './samples.ts';
export { fileJobDetails, jobDetails, listJobs, packageView } from './summaries.ts';
