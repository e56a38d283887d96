<script setup lang="ts">
import { CircleQuestionMark } from '@lucide/vue';
import type { SpellingQuestion } from '../../main/api/types.ts';
import NoticeBanner from '../components/NoticeBanner.vue';
import { baseName } from '../language/paths.ts';
import { useDraft } from './draft.ts';

const draft = useDraft();
const longDay = new Intl.DateTimeFormat(undefined, { dateStyle: 'long', timeZone: 'UTC' });

function answersTo({ setting, answers }: SpellingQuestion): { value: string; label: string }[] {
  const labelOf = (reading: string): string => {
    if (setting === 'usualDateOrder') return longDay.format(new Date(reading.slice(0, 10)));
    return reading.includes('.') ? `${reading}, with decimals` : `${reading}, a whole number`;
  };
  return [
    ...answers.filter(({ reading }) => reading).map(({ value, reading }) => ({ value, label: labelOf(reading) })),
    { value: '', label: 'Leave it as text' },
  ];
}

const wording = ({ example, columns, file }: SpellingQuestion): string =>
  `What does ${example} in “${columns[0].source}”${draft.sample!.fileCount > 1 ? ` of ${baseName(file)}` : ''} mean?`;
</script>

<template>
  <NoticeBanner
    v-for="question in draft.sample?.questions"
    :key="question.setting"
    :class="{ unanswered: draft.answerTo(question) === undefined }"
    :tone="draft.answerTo(question) === undefined ? 'warning' : 'neutral'"
    :icon="CircleQuestionMark"
  >
    <div class="answers" role="radiogroup" :aria-label="wording(question)">
      <strong>{{ wording(question) }}</strong>
      <label v-for="{ value, label } in answersTo(question)" :key="value" class="inline">
        <input
          type="radio"
          :name="question.setting"
          :checked="draft.answerTo(question) === value"
          @change="draft.answer(question, value)"
        />
        {{ label }}
      </label>
    </div>
  </NoticeBanner>
</template>

<style scoped>
.answers {
  display: flex;
  flex-wrap: wrap;
  gap: 4px 16px;
}

strong {
  flex-basis: 100%;
}

label {
  gap: 4px;
}
</style>
