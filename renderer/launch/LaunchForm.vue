<script setup lang="ts">
import { ArrowLeftRight, FlaskConical, Play, SquareTerminal } from '@lucide/vue';
import { computed, nextTick, onMounted, ref, useTemplateRef } from 'vue';
import { useRouter } from 'vue-router';
import type { ExecutionView, JobDetails, Parameter } from '../../main/api/types.ts';
import { command, useCommand } from '../commands/commands.ts';
import AppButton from '../components/AppButton.vue';

import FormPanes from '../components/FormPanes.vue';
import LoadError from '../components/LoadError.vue';
import NoticeBanner from '../components/NoticeBanner.vue';
import { useAction } from '../host/action.ts';
import { call } from '../host/api.ts';
import TrustBanner from '../library/TrustBanner.vue';
import { fillForm, useLaunchForms, valuesOf } from '../stores/launch-forms.ts';
import { whyNotRunnable } from '../stores/library.ts';
import { useNotices } from '../stores/notices.ts';
import { useRunControl } from '../stores/run-control.ts';
import InputPreview from './InputPreview.vue';
import { libraryPath } from '../language/addresses.ts';
import DryRunDialog from './DryRunDialog.vue';
import FileNote from './FileNote.vue';
import MoreOptions from './MoreOptions.vue';
import ParameterField from './ParameterField.vue';
import { type CheckedFile, checkedPlan, useLaunchPlan } from './plan.ts';
import PlanPane from './PlanPane.vue';
import PresetMenu from './PresetMenu.vue';
import PropertyFields from './PropertyFields.vue';
import { problemText, verdictOn } from './verdict.ts';

const { job, like } = defineProps<{ job: JobDetails; like?: ExecutionView }>();
const router = useRouter();
const control = useRunControl();
const notices = useNotices();
const root = useTemplateRef('root');

const form = useLaunchForms().formOf(job.name);
if (like) {
  fillForm(form, job, like);
  form.workingFolder = like.workingFolder;
}
const values = computed(() => valuesOf(form, job));
const request = computed(() => ({ job: job.name, ...values.value, workingFolder: form.workingFolder }));
const { data: plan, error: planError, reload: replan } = useLaunchPlan(request, () => job.parameters);
const verdict = computed(() => plan.value && verdictOn(plan.value));
/** Once Start has been pressed, fields that are still empty say so. */
const tried = ref(false);
const trying = ref(false);

const fileOf = ({ name }: Parameter): CheckedFile | undefined => plan.value?.fields.get(name);
const isAbsent = (file?: CheckedFile): boolean => file?.role === 'input' && file.facts?.kind === 'missing';
/** An earlier step may yet make a missing input, so Start points it out once and then lets it pass. */
const absent = computed(() =>
  String([...(plan.value?.fields.values() ?? [])].filter(isAbsent).map(({ path }) => path)),
);
const pointedOut = ref('');
const startLabel = computed(() =>
  absent.value && absent.value === pointedOut.value ? 'Start anyway' : (verdict.value?.action?.label ?? 'Start'),
);

function problemOf(parameter: Parameter): string | undefined {
  if (isAbsent(fileOf(parameter))) return 'There is no such file.';
  const problem = plan.value?.problems.find((each) => each.parameter === parameter.name);
  return problem && (tried.value || form.parameters[parameter.name]) ? problemText(problem) : undefined;
}
const strayProblems = computed(
  () => plan.value?.problems.filter(({ parameter }) => !job.parameters.some(({ name }) => name === parameter)) ?? [],
);

function focusOn(selector: string): void {
  root.value?.querySelector<HTMLElement>(selector)?.focus();
}

/** Checks the values as they are this moment, and takes the focus to the first that is wrong. */
async function valuesAreValid(): Promise<boolean> {
  tried.value = true;
  plan.value = await checkedPlan(request.value, job.parameters);
  await nextTick();
  focusOn('[aria-invalid=true]');
  return plan.value.problems.length === 0;
}

const start = useAction(async ({ anew }: { anew: boolean }) => {
  // Repeating finished work takes a button that said so.
  const agreed = anew || verdict.value?.action?.again === true;
  if (!(await valuesAreValid())) return;
  if (absent.value && absent.value !== pointedOut.value) return void (pointedOut.value = absent.value);
  const { action } = verdict.value!;
  if (!anew && (!action || (action.again && !agreed))) return;
  await control.launch({ ...request.value, again: anew || action?.again });
  for (const { name, secret } of job.parameters) if (secret) delete form.parameters[name];
});

function startByHand(anew: boolean): Promise<void> {
  // A browser lets a page ask only in answer to a click or a key.
  if (Notification.permission === 'default') void Notification.requestPermission();
  return start.run({ anew });
}

async function copyCommand(): Promise<void> {
  if (await valuesAreValid()) await notices.copy(await call('commandLine', request.value), 'Command');
}

useCommand('start', {
  run: () => startByHand(false),
  unavailable: () => whyNotRunnable(job) || (verdict.value && !verdict.value.action && verdict.value.title),
});
useCommand('dryRun', {
  run: async () => (trying.value = await valuesAreValid()),
  unavailable: () => whyNotRunnable(job),
});
useCommand('copyCommand', { run: copyCommand, unavailable: () => whyNotRunnable(job) });

const canStartAnew = computed(
  () => plan.value?.previous?.resumable && !verdict.value?.action?.again && !whyNotRunnable(job),
);

onMounted(() =>
  focusOn(
    job.parameters.some(({ name, required }) => required && !form.parameters[name])
      ? '[aria-required]'
      : '[type=submit]',
  ),
);
</script>

<template>
  <form ref="root" class="screen" novalidate @submit.prevent="command('start').run()">
    <header class="screen-header">
      <h1 class="truncate" :title="job.name"><span class="muted lead">Launch</span> {{ job.shortName }}</h1>
      <AppButton
        kind="quiet"
        class="switch"
        :icon="ArrowLeftRight"
        label="Choose another job"
        @click="router.push('/launch')"
      />
      <PresetMenu :job :values @fill="fillForm(form, job, $event)" />
    </header>
    <TrustBanner v-if="job.package && !job.trusted" class="shell-banner" :subject="job.package" />

    <FormPanes aside-label="What will happen">
      <p v-if="job.description" class="muted wrap">{{ job.description }}</p>
      <p v-if="job.parameters.length === 0">This job needs no parameters.</p>
      <ParameterField
        v-for="parameter in job.parameters"
        :key="parameter.name"
        v-model="form.parameters[parameter.name]"
        :parameter
        :resolved="fileOf(parameter)?.path"
        :error="problemOf(parameter)"
      >
        <FileNote v-if="fileOf(parameter)" :file="fileOf(parameter)!" />
      </ParameterField>
      <PropertyFields v-if="job.properties.length > 0" :job />
      <MoreOptions :job="job.name" />
      <template #aside>
        <NoticeBanner v-for="{ message } in strayProblems" :key="message" tone="bad">{{ message }}</NoticeBanner>
        <LoadError v-if="planError" :error="planError" @retry="replan" />
        <PlanPane
          v-else-if="plan && verdict && job.trusted"
          :plan
          :verdict
          :identified="job.parameters.some(({ identifying }) => identifying)"
        />
        <InputPreview v-if="plan && job.trusted" :request :files="plan.files" />
        <RouterLink v-if="job.package && job.problems.length > 0" :to="libraryPath(job.name)"
          >See this job’s problems in the library</RouterLink
        >
      </template>
    </FormPanes>

    <footer class="screen-footer inline">
      <AppButton
        kind="primary"
        class="start"
        submit
        :icon="Play"
        :busy="start.busy"
        :unavailable="command('start').unavailable"
      >
        {{ startLabel }}
      </AppButton>
      <AppButton v-if="canStartAnew" @click="startByHand(true)">Start from the beginning</AppButton>
      <AppButton :icon="FlaskConical" :unavailable="command('dryRun').unavailable" @click="command('dryRun').run()"
        >Dry run</AppButton
      >
      <p class="grow toned wrap" data-tone="bad" role="alert">{{ start.error }}</p>
      <AppButton
        kind="quiet"
        :icon="SquareTerminal"
        :unavailable="command('copyCommand').unavailable"
        @click="copyCommand"
        >Copy as a command</AppButton
      >
    </footer>
    <DryRunDialog v-if="trying" :request @close="trying = false" />
  </form>
</template>

<style scoped>
.lead {
  font-weight: 400;
}

.switch {
  margin-right: auto;
}

.start {
  min-width: 88px;
}
</style>
