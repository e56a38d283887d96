<script setup lang="ts">
import { ArrowLeft, ArrowRight, Check, Play } from '@lucide/vue';
import { until } from '@vueuse/core';
import { computed, nextTick, onMounted, useTemplateRef, watch } from 'vue';
import { useRouter } from 'vue-router';
import { useCommand } from '../commands/commands.ts';
import AppButton from '../components/AppButton.vue';
import KeyHint from '../components/KeyHint.vue';
import { useAction } from '../host/action.ts';
import { call } from '../host/api.ts';
import { libraryPath } from '../language/addresses.ts';
import { useLibrary } from '../stores/library.ts';
import { useRunControl } from '../stores/run-control.ts';
import CheckStep from './CheckStep.vue';
import ChooseStep from './ChooseStep.vue';
import { type Step, STEPS, useDraft } from './draft.ts';
import OutputStep from './OutputStep.vue';
import ShapeStep from './ShapeStep.vue';
import TryStep from './TryStep.vue';

const PANES = { Choose: ChooseStep, Check: CheckStep, Shape: ShapeStep, Output: OutputStep, Try: TryStep };

const router = useRouter();
const draft = useDraft();
const library = useLibrary();
const control = useRunControl();
const pane = useTemplateRef('pane');
const index = computed(() => STEPS.indexOf(draft.step));
const following = computed((): Step | undefined => STEPS[index.value + 1]);
const obstacle = computed(() => !draft.pending && draft.obstacleBefore(following.value ?? 'Try'));

/** Waits for the verdict on the last keystroke, and takes the focus to whatever is in the way. */
const goTo = useAction(async (target: Step) => {
  if (STEPS.indexOf(target) > index.value) await until(() => draft.pending).toBe(false);
  if (!draft.obstacleBefore(target)) return void (draft.step = target);
  draft.step = STEPS.find((step) => draft.obstacles[step])!;
  draft.part = draft.partsWithProblems[0] ?? draft.part;
  await nextTick();
  pane.value
    ?.querySelector<HTMLElement>('[aria-invalid=true], .unanswered input, li:has(> .problem) input, .problem')
    ?.focus();
});

const save = useAction(async ({ run }: { run: boolean }) => {
  const { job } = await call('saveRecipe', { recipe: draft.recipe!, replaces: draft.replaces });
  // Should the launch be refused, the job is in the library all the same, and trying again saves over it.
  draft.replaces = draft.recipe!.name;
  await library.reload();
  await (run ? control.launch({ job, again: true }) : router.push(libraryPath(job)));
  draft.reset();
});

async function discard(): Promise<void> {
  if (!(await draft.mayDiscard())) return;
  await router.push('/library');
  draft.reset();
}

const proceed = (): unknown => (following.value ? goTo.run(following.value) : save.run({ run: true }));
useCommand('start', { run: proceed });
useCommand('save', {
  run: () => save.run({ run: false }),
  unavailable: () => draft.step !== 'Try' && 'It is saved at the last step.',
});

const focusPane = (): void => (pane.value?.querySelector<HTMLElement>('[data-autofocus]') ?? pane.value)?.focus();
watch(() => draft.step, focusPane, { flush: 'post' });
onMounted(() => {
  focusPane();
  void call('expectPreviews', {});
});
</script>

<template>
  <div class="screen">
    <header class="screen-header">
      <h1 class="grow truncate">{{ draft.replaces ? `Edit ${draft.replaces}` : 'New job from a file' }}</h1>
      <ol class="steps inline" aria-label="Steps">
        <li v-for="(step, at) in STEPS" :key="step">
          <AppButton
            kind="quiet"
            class="step"
            :aria-current="at === index ? 'step' : undefined"
            :unavailable="at > 0 && draft.obstacles.Choose"
            @click="at < index ? (draft.step = step) : goTo.run(step)"
          >
            <span class="number" :class="{ done: at < index }" aria-hidden="true">
              <Check v-if="at < index" /><template v-else>{{ at + 1 }}</template></span
            >
            {{ step }}
          </AppButton>
        </li>
      </ol>
    </header>

    <section ref="pane" class="screen" tabindex="-1" :aria-label="`Step ${index + 1}: ${draft.step}`">
      <component :is="PANES[draft.recipe ? draft.step : 'Choose']" />
    </section>

    <footer v-if="draft.recipe" class="screen-footer inline">
      <AppButton kind="quiet" @click="discard">Discard</AppButton>
      <p v-if="save.error" class="grow toned wrap" data-tone="bad" role="alert">{{ save.error }}</p>
      <p v-else class="hint grow muted truncate" :title="obstacle || undefined" role="status">
        <template v-if="obstacle">{{ obstacle }}</template>
        <KeyHint v-else keys="Mod+Enter" />
      </p>
      <AppButton v-if="index > 0" :icon="ArrowLeft" @click="draft.step = STEPS[index - 1]">Back</AppButton>
      <AppButton v-if="following" kind="primary" :busy="goTo.busy" @click="proceed">
        Next <ArrowRight v-if="!goTo.busy" aria-hidden="true" />
      </AppButton>
      <template v-else>
        <AppButton @click="save.run({ run: false })">Save only</AppButton>
        <AppButton kind="primary" :icon="Play" :busy="save.busy" @click="proceed">Save and run</AppButton>
      </template>
    </footer>
  </div>
</template>

<style scoped>
.steps {
  flex: none;
  gap: 0;
}

.step {
  color: var(--muted);
}

.step[aria-current] {
  color: var(--text);
  font-weight: 600;
}

.number {
  display: grid;
  width: 18px;
  height: 18px;
  border: 1px solid var(--border-strong);
  border-radius: 50%;
  font-size: 11px;
  line-height: 1;
  place-items: center;
}

.number svg {
  width: 11px;
  height: 11px;
}

.done {
  border-color: var(--good);
  color: var(--good);
}

[aria-current] .number {
  border-color: var(--accent);
  background: var(--accent);
  color: var(--on-accent);
}

.hint {
  text-align: right;
}
</style>
