import { defineStore } from 'pinia';
import { shallowReactive } from 'vue';

/** Unsaved job XML by file. It outlives the editor, so that looking at another screen loses nothing. */
export const useSourceDrafts = defineStore('source-drafts', () => {
  /** `base` is the file's text when the editing began. */
  const texts = shallowReactive(new Map<string, { text: string; base: string }>());
  addEventListener('beforeunload', (event) => texts.size > 0 && event.preventDefault());
  return { texts };
});
