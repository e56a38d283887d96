<script setup lang="ts">
import { autocompletion, closeBrackets } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { xml } from '@codemirror/lang-xml';
import { indentOnInput } from '@codemirror/language';
import { type Diagnostic, lintGutter, setDiagnostics } from '@codemirror/lint';
import { openSearchPanel, search, searchKeymap } from '@codemirror/search';
import { EditorState } from '@codemirror/state';
import { EditorView, highlightActiveLine, keymap, lineNumbers } from '@codemirror/view';
import { onBeforeUnmount, onMounted, useTemplateRef, watch } from 'vue';
import type { Problem, Vocabulary } from '../../main/api/types.ts';
import { useCommand } from '../commands/commands.ts';
import { appearance } from './appearance.ts';
import { jobLanguage } from './completion.ts';

/** Without a `vocabulary` it only shows the text. A new `goTo` moves the cursor to that line. */
const props = defineProps<{ label: string; vocabulary?: Vocabulary; problems?: Problem[]; goTo?: { line: number } }>();
const text = defineModel<string>({ required: true });
const holder = useTemplateRef('holder');

// Mod+Enter belongs to the app.
const keys = [...defaultKeymap.filter(({ key }) => key !== 'Mod-Enter'), ...historyKeymap, ...searchKeymap];
const editing = (vocabulary: Vocabulary) => [
  jobLanguage(vocabulary),
  history(),
  indentOnInput(),
  closeBrackets(),
  autocompletion({ icons: false }),
  lintGutter(),
];

let view: EditorView;

function lineAt(number: number) {
  return view.state.doc.line(Math.max(1, Math.min(number, view.state.doc.lines)));
}

function diagnosticOf({ line, severity, message }: Problem): Diagnostic {
  const { from, to, text: content } = lineAt(line);
  return { from: from + content.length - content.trimStart().length, to, severity, message };
}

function markProblems(): void {
  if (props.problems) view.dispatch(setDiagnostics(view.state, props.problems.map(diagnosticOf)));
}

function moveCursor(): void {
  if (!props.goTo) return;
  const anchor = lineAt(props.goTo.line).to;
  view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: 'center' }) });
  view.focus();
}

onMounted(() => {
  // In a shadow root CodeMirror adopts its style sheets. Elsewhere it writes a style element, which the policy forbids.
  const root = holder.value!.attachShadow({ mode: 'open' });
  const lineBreak = text.value.includes('\r\n') ? '\r\n' : '\n';
  const textOf = ({ doc }: EditorState): string => doc.sliceString(0, doc.length, lineBreak);
  view = new EditorView({
    root,
    parent: root,
    doc: text.value,
    extensions: [
      lineNumbers(),
      props.vocabulary ? editing(props.vocabulary) : [xml(), EditorState.readOnly.of(true)],
      highlightActiveLine(),
      search({ top: true }),
      keymap.of(keys),
      appearance,

      EditorView.contentAttributes.of({ 'aria-label': props.label, tabindex: '0' }),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && (text.value = textOf(state))),
    ],
  });
  watch(text, (insert) => {
    if (insert !== textOf(view.state)) view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } });
  });
  watch(() => props.problems, markProblems, { immediate: true });
  watch(() => props.goTo, moveCursor, { immediate: true });
});
onBeforeUnmount(() => view.destroy());
useCommand('search', { run: () => openSearchPanel(view) });
</script>

<template>
  <div ref="holder" class="editor" />
</template>

<style scoped>
.editor {
  flex: 1;
  min-height: 0;
}
</style>
