import type { Reject } from '../runtime/executions.ts';
import type { Reason } from './model.ts';

const MOST_REASONS = 500;
const LONGEST_REASON = 500;

/** A quoted value or a number. The name of a column or a rule, which tells one reason from another, stays. */
const PARTICULARS = /".*?"(?=[\s.,;:)]|$)|\b\d+(?:[.,]\d+)*\b/gs;
const NAMED = /\b(?:column|check|rule) $/;

interface Group {
  step: string;
  words: string[];
  /** Null once two rejects have differed there. */
  particulars: (string | null)[];
  count: number;
  first: Reject;
}

/** Counts rejects by what went wrong, whatever the value was, in bounded memory. */
export class ReasonCount {
  private readonly groups = new Map<string, Group>();

  add(reject: Reject, step = reject.step): void {
    let particulars: string[] = [];
    let shape = reject.reason.slice(0, LONGEST_REASON).replaceAll('\0', ' ');
    shape = shape.replace(PARTICULARS, (found, at: number, whole: string) => {
      if (found[0] === '"' && NAMED.test(whole.slice(Math.max(0, at - 8), at))) return found;
      particulars.push(found);
      return '\0';
    });
    if (this.groups.size >= MOST_REASONS && !this.groups.has(`${step}\n${shape}`)) {
      [shape, particulars] = ['Other reasons', []];
    }
    const group = this.groups.get(`${step}\n${shape}`);
    if (!group) {
      this.groups.set(`${step}\n${shape}`, { step, words: shape.split('\0'), particulars, count: 1, first: reject });
      return;
    }
    group.count++;
    particulars.forEach((particular, index) => {
      if (group.particulars[index] !== particular) group.particulars[index] = null;
    });
  }

  reasons(): Reason[] {
    return [...this.groups.values()]
      .map(({ step, words, particulars, count, first }) => {
        const reason = words.reduce((text, next, index) => `${text}${particulars[index - 1] ?? '…'}${next}`);
        return { step, reason: reason.replace(/^…/, 'A value'), count, first };
      })
      .sort((a, b) => b.count - a.count);
  }
}
