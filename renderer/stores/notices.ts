import { defineStore } from 'pinia';
import { shallowReactive, shallowRef } from 'vue';
import type { Tone } from '../language/status.ts';

export interface Notice {
  tone: Tone;
  text: string;
  action?: { label: string; run(): unknown };
}

export interface Question {
  title: string;
  text: string;
  /** The label of the button that says yes. The other one, which is safe, has the focus. */
  confirm: string;
}

/** What the app says or asks above whichever screen is open. */
export const useNotices = defineStore('notices', () => {
  const shown = shallowReactive(new Map<number, Notice>());
  /** For screen readers alone. */
  const announcement = shallowRef('');
  const question = shallowRef<Question & { answer(yes: boolean): void }>();
  let serial = 0;

  function tell(notice: Notice): void {
    for (const [id, { text }] of shown) if (text === notice.text) shown.delete(id);
    shown.set(serial++, notice);
  }

  function confirm(asked: Question): Promise<boolean> {
    return new Promise<boolean>((answer) => (question.value = { ...asked, answer })).finally(
      () => (question.value = undefined),
    );
  }

  async function copy(text: string, what: string): Promise<void> {
    await navigator.clipboard.writeText(text);
    tell({ tone: 'good', text: `${what} copied` });
  }

  return { shown, announcement, question, tell, confirm, copy };
});
