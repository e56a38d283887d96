import { defineStore } from 'pinia';
import { reactive } from 'vue';
import type { JobDetails, Values } from '../../main/api/types.ts';

export interface LaunchForm extends Values {
  /** Parameters that the job does not declare, and its code may still read. */
  extras: { name: string; value: string }[];
  workingFolder: string;
}

function filled(values: Record<string, string>, names: { name: string }[]): Record<string, string> {
  return Object.fromEntries(
    Object.entries(values).filter(([name, value]) => value !== '' && names.some((known) => known.name === name)),
  );
}

/** What the form asks for. A field that is empty leaves the job its default. */
export function valuesOf(form: LaunchForm, job: JobDetails): Values {
  const extras = form.extras.filter(({ name }) => name.trim()).map(({ name, value }) => [name.trim(), value]);
  return {
    parameters: { ...Object.fromEntries(extras), ...filled(form.parameters, job.parameters) },
    overrides: filled(form.overrides, job.properties),
  };
}

export function fillForm(form: LaunchForm, job: JobDetails, { parameters, overrides }: Values): void {
  form.parameters = { ...parameters };
  form.overrides = { ...overrides };
  form.extras = Object.entries(parameters)
    .filter(([name]) => !job.parameters.some((declared) => declared.name === name))
    .map(([name, value]) => ({ name, value }));
}

/** Each job's form as it was left, so that looking at another screen loses nothing. */
export const useLaunchForms = defineStore('launch-forms', () => {
  const forms = reactive(new Map<string, LaunchForm>());

  function formOf(job: string): LaunchForm {
    if (!forms.has(job)) forms.set(job, { parameters: {}, overrides: {}, extras: [], workingFolder: '' });
    return forms.get(job)!;
  }

  return { formOf };
});
