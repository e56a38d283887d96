<script setup lang="ts">
import { refDebounced } from '@vueuse/core';
import { computed, reactive } from 'vue';
import { useRouter } from 'vue-router';
import type { ExecutionView, Parameter } from '../../main/api/types.ts';
import AppButton from '../components/AppButton.vue';
import AppDialog from '../components/AppDialog.vue';
import NoticeBanner from '../components/NoticeBanner.vue';
import { useAction } from '../host/action.ts';
import { call } from '../host/api.ts';
import { useQuery } from '../host/query.ts';
import { launchPath } from '../language/addresses.ts';
import { runTitle, unfinishedSteps } from '../language/figures.ts';
import { plural } from '../language/format.ts';
import ParameterField from '../launch/ParameterField.vue';
import { problemText } from '../launch/verdict.ts';
import { useRunControl } from '../stores/run-control.ts';

const { run } = defineProps<{ run: ExecutionView }>();
const emit = defineEmits<{ close: [] }>();
const router = useRouter();
const control = useRunControl();

const values = reactive({ ...run.parameters });
const request = computed(() => ({
  executionId: run.executionId,
  parameters: Object.fromEntries(
    Object.entries(values).filter(([name, value]) => value !== (run.parameters[name] ?? '')),
  ),
}));
const settled = refDebounced(request, 250);
const { data: plan, error } = useQuery(
  () => settled.value,
  (asked) => call('planRestart', asked),
);
// A job that has since gone has no form, and still resumes from its stored definition.
const { data: job } = useQuery(
  () => run.job,
  (name) => call('job', { name }).catch(() => undefined),
);

const secrets = computed(() =>
  run.secrets.map((name): Parameter => {
    const declared = job.value?.parameters.find((parameter) => parameter.name === name);
    return { name, label: name, ...declared, type: 'text', required: true, identifying: false, secret: true };
  }),
);
const changeable = computed(() => job.value?.parameters.filter(({ name }) => !run.secrets.includes(name)) ?? []);
/** Allowing more bad rows is then the likely next step. */
const overLimit = run.failures.some(({ message }) => message.includes('skip-limit'));
const refusal = computed(() => (plan.value?.problems.length ? undefined : plan.value?.refusal?.message));

const places = computed(() => {
  const steps = unfinishedSteps(run).map(({ name, account }) =>
    plan.value?.startOver.includes(name) || account.in === 0
      ? `Step “${name}” starts from its beginning.`
      : `Step “${name}” goes on from its checkpoint, after ${plural(account.in, 'row')}.`,
  );
  return steps.length > 0 ? steps : ['The job goes on with the steps that it has not done yet.'];
});

const resume = useAction(() => control.resume(request.value));

function problemOf({ name }: Parameter): string | undefined {
  const problem = plan.value?.problems.find(({ parameter }) => parameter === name);
  return problem && (resume.error || values[name]) ? problemText(problem) : undefined;
}

function startAnew(): void {
  emit('close');
  void router.push(launchPath(run.job, run.executionId));
}
</script>

<template>
  <AppDialog :title="`Resume ${runTitle(run)}`" @close="emit('close')">
    <NoticeBanner v-if="refusal" tone="bad" title="It cannot be resumed" role="alert">{{ refusal }}</NoticeBanner>
    <template v-else-if="plan">
      <p v-for="place in places" :key="place" class="wrap">{{ place }}</p>
      <NoticeBanner
        v-if="plan.notes.length > 0"
        :tone="plan.startOver.length > 0 ? 'warning' : 'neutral'"
        title="Since it last ran"
      >
        <p v-for="note in plan.notes" :key="note">{{ note }}</p>
      </NoticeBanner>
    </template>
    <p v-else class="muted">{{ error?.message ?? 'Checking what has changed…' }}</p>

    <ParameterField
      v-for="parameter in secrets"
      :key="parameter.name"
      v-model="values[parameter.name]"
      :parameter
      :error="problemOf(parameter)"
    />
    <details v-if="changeable.length > 0" :open="overLimit">
      <summary>Change values</summary>
      <div class="stack">
        <ParameterField
          v-for="parameter in changeable"
          :key="parameter.name"
          v-model="values[parameter.name]"
          :parameter
          :error="problemOf(parameter)"
        />
      </div>
    </details>
    <NoticeBanner v-if="resume.error && !refusal && !plan?.problems.length" tone="bad" role="alert">{{
      resume.error
    }}</NoticeBanner>

    <template #actions>
      <AppButton @click="emit('close')">Cancel</AppButton>
      <AppButton v-if="refusal" @click="startAnew">Run again…</AppButton>
      <AppButton kind="primary" data-autofocus :busy="resume.busy" :unavailable="refusal" @click="resume.run()"
        >Resume</AppButton
      >
    </template>
  </AppDialog>
</template>
