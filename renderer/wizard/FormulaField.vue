<script setup lang="ts">
import { computed, nextTick, ref, useId, useTemplateRef } from 'vue';
import type { RecipeProblem } from '../../main/api/types.ts';
import { useDraft } from './draft.ts';

/** A formula, with completion of columns and functions, and its fault marked at the character. */
const { problem } = defineProps<{ label: string; placeholder: string; problem?: RecipeProblem }>();
const text = defineModel<string>({ required: true });

const MOST_SUGGESTIONS = 6;
const draft = useDraft();
const id = useId();
const box = useTemplateRef('box');
/** Where the caret is while a name is being typed. */
const caret = ref<number>();
const highlighted = ref(0);

const typed = computed(() => {
  const before = text.value.slice(0, caret.value ?? 0);
  const inText = before.replace(/\[[^\]]*\]?/g, '').split("'").length % 2 === 0;
  return inText ? '' : (/\[[^\]]*$|[\p{L}_][\p{L}\p{N}_]*$/u.exec(before)?.[0] ?? '');
});
const suggestions = computed(() => {
  if (!typed.value) return [];
  const start = typed.value.replace('[', '').toLowerCase();
  const names = new Set(draft.recipe!.columns.map((column) => (column.kind === 'file' ? column.source : column.name)));
  const columns = [...names].map((name) => ({
    name,
    label: name,
    note: 'Column',
    insert: /^[\p{L}_][\p{L}\p{N}_]*$/u.test(name) ? name : `[${name.replaceAll(']', ']]')}]`,
  }));
  const calls = (typed.value.startsWith('[') ? [] : draft.functions).map(({ name, signature, description }) => ({
    name,
    label: signature,
    note: description,
    insert: `${name}(`,
  }));
  const matching = [...columns, ...calls].filter(({ name }) => name.toLowerCase().startsWith(start));
  return matching.some(({ insert }) => insert === typed.value) ? [] : matching.slice(0, MOST_SUGGESTIONS);
});

function follow(): void {
  caret.value = box.value!.selectionStart;
  highlighted.value = 0;
}

async function accept({ insert }: { insert: string }): Promise<void> {
  const before = text.value.slice(0, caret.value! - typed.value.length) + insert;
  text.value = before + text.value.slice(caret.value);
  caret.value = undefined;
  await nextTick();
  box.value!.setSelectionRange(before.length, before.length);
}

function press(event: KeyboardEvent): void {
  const count = suggestions.value.length;
  if (event.ctrlKey || event.metaKey || event.isComposing) return;
  if (count > 0 && event.key === 'ArrowDown') highlighted.value = (highlighted.value + 1) % count;
  else if (count > 0 && event.key === 'ArrowUp') highlighted.value = (highlighted.value + count - 1) % count;
  else if (count > 0 && event.key === 'Enter') void accept(suggestions.value[highlighted.value]);
  else if (event.key !== 'Enter') return void (/^(Escape|Arrow|Home|End)/.test(event.key) && (caret.value = undefined));
  event.preventDefault();
}

/** The formula cut at the word or sign where its fault starts. */
const marked = computed(() => {
  if (problem?.at === undefined) return undefined;
  const rest = text.value.slice(problem.at);
  const [word] = /^(?:\[[^\]]*\]|[\p{L}\p{N}_]+|[^]?)/u.exec(rest)!;
  return { before: text.value.slice(0, problem.at), word: word || ' ', after: rest.slice(word.length) };
});
</script>

<template>
  <div class="stack tight">
    <textarea
      ref="box"
      v-model="text"
      class="mono"
      rows="1"
      spellcheck="false"
      aria-autocomplete="list"
      :placeholder
      :aria-label="label"
      :aria-invalid="problem ? true : undefined"
      :aria-describedby="problem && `${id}-fault`"
      :aria-controls="suggestions.length > 0 ? id : undefined"
      :aria-activedescendant="suggestions.length > 0 ? `${id}-${highlighted}` : undefined"
      @input="follow"
      @keydown="press"
      @click="caret = undefined"
      @blur="caret = undefined"
    />
    <ul v-if="suggestions.length > 0" :id class="suggestions floating" role="listbox" aria-label="Suggestions">
      <li
        v-for="(suggestion, at) in suggestions"
        :id="`${id}-${at}`"
        :key="suggestion.label"
        class="option"
        role="option"
        :title="suggestion.note"
        :aria-selected="at === highlighted"
        :data-highlighted="at === highlighted || undefined"
        @mousedown.prevent="accept(suggestion)"
      >
        <code class="truncate">{{ suggestion.label }}</code>
        <span class="grow truncate small muted">{{ suggestion.note }}</span>
      </li>
    </ul>
    <div v-if="problem" v-show="suggestions.length === 0" :id="`${id}-fault`" class="small wrap">
      <code v-if="marked" class="echo">{{ marked.before }}<mark>{{ marked.word }}</mark>{{ marked.after }}</code>
      <p class="toned" :data-tone="text.trim() ? 'bad' : 'neutral'">{{ problem.message }}</p>
    </div>
  </div>
</template>

<style scoped>
textarea {
  resize: none;
  field-sizing: content;
}

textarea::placeholder {
  color: var(--muted);
}

textarea[aria-invalid]:not(:placeholder-shown) {
  border-color: var(--bad);
}

.suggestions {
  padding: 4px;
  box-shadow: none;
}

.echo {
  display: block;
  padding: 0 9px 4px;
  white-space: pre-wrap;
}

mark {
  border-radius: 2px;
  background: var(--bad);
  color: var(--surface);
}
</style>
