import { type AST, parseRegExpLiteral } from '@eslint-community/regexpp';

// An upper bound on the work of a backtracking match. A choice multiplies the work only where the next character
// cannot decide it.

/** A set of characters: a bit for each one in ASCII, and one for all the others together. */
type Characters = bigint;

const BEYOND_ASCII = 1n << 128n;
/** Stands for whatever follows, in the set of a part that may match nothing. */
const ONWARD = 1n << 129n;
const EVERYTHING = (ONWARD << 1n) - 1n;
const MAX_STEPS = 2e8;

/** On a text of `n` characters, there are at most `factor * n ** degree` ways to match. */
interface Ways {
  factor: number;
  degree: number;
}

const ONE_WAY: Ways = { factor: 1, degree: 0 };
const EACH_LENGTH: Ways = { factor: 1, degree: 1 };
const times = (a: Ways, b: Ways): Ways => ({ factor: a.factor * b.factor, degree: a.degree + b.degree });
const followedBy = (first: Characters, next: Characters): Characters =>
  first & ONWARD ? (first ^ ONWARD) | next : first;

type Part = AST.Element | AST.Alternative | AST.Pattern;

class Estimate {
  private readonly flags: string;
  private readonly firsts = new Map<Part, Characters>();

  constructor(flags: string) {
    this.flags = flags.replace(/[gy]/g, '');
  }

  /** The characters with which a match of the part can start. */
  first(part: Part): Characters {
    if (!this.firsts.has(part)) this.firsts.set(part, this.findFirst(part));
    return this.firsts.get(part)!;
  }

  private findFirst(part: Part): Characters {
    switch (part.type) {
      case 'Alternative':
        return part.elements.reduce((first, element) => followedBy(first, this.first(element)), ONWARD);
      case 'Pattern':
      case 'Group':
      case 'CapturingGroup':
        return part.alternatives.reduce((first, alternative) => first | this.first(alternative), 0n);
      case 'Quantifier':
        return this.first(part.element) | (part.min === 0 ? ONWARD : 0n);
      case 'Assertion':
        return ONWARD;
      case 'Backreference':
        return EVERYTHING;
      default:
        return this.matchedBy(part.raw);
    }
  }

  private matchedBy(source: string): Characters {
    const regex = new RegExp(source, this.flags);
    let characters = /[^ -~]|^\.$|^\[\^|\\[sSDWpPux0-7]/.test(source) ? BEYOND_ASCII : 0n;
    for (let code = 0; code < 128; code++) {
      if (regex.test(String.fromCharCode(code))) characters |= 1n << BigInt(code);
    }
    return characters;
  }

  ways(part: Part, next: Characters): Ways {
    switch (part.type) {
      case 'Alternative': {
        let ways = ONE_WAY;
        for (const element of part.elements.toReversed()) {
          ways = times(ways, this.ways(element, next));
          next = followedBy(this.first(element), next);
        }
        return ways;
      }
      case 'Pattern':
      case 'Group':
      case 'CapturingGroup':
        return this.choice(part.alternatives, next);
      case 'Quantifier':
        return this.repetition(part, next);
      case 'Assertion':
        if (part.kind === 'lookahead') return times(this.choice(part.alternatives, EVERYTHING), EACH_LENGTH);
        // A lookbehind is matched backward, which this estimate does not follow.
        if (part.kind !== 'lookbehind' || !/[*+?{|]/.test(part.raw.slice(3))) return ONE_WAY;
        return { factor: 1, degree: Infinity };
      default:
        return part.type === 'Backreference' ? EACH_LENGTH : ONE_WAY;
    }
  }

  private choice(alternatives: AST.Alternative[], next: Characters): Ways {
    let [seen, decided] = [0n, true];
    for (const alternative of alternatives) {
      const first = followedBy(this.first(alternative), next);
      if (seen & first) decided = false;
      seen |= first;
    }
    return alternatives
      .map((alternative) => this.ways(alternative, next))
      .reduce((a, b) => ({
        factor: decided ? Math.max(a.factor, b.factor) : a.factor + b.factor,
        degree: Math.max(a.degree, b.degree),
      }));
  }

  private repetition({ element, min, max }: AST.Quantifier, next: Characters): Ways {
    const first = this.first(element);
    const once = this.ways(element, max > 1 ? followedBy(first, 0n) | next : next);
    const repeated =
      once.factor === 1 && once.degree === 0
        ? ONE_WAY
        : { factor: once.factor ** max, degree: once.degree && once.degree * max };
    if (min === max || !(first & (next | ONWARD))) return repeated;
    return times(repeated, max - min < 20 ? { factor: max - min + 1, degree: 0 } : EACH_LENGTH);
  }
}

/** The longest text on which a match is sure to end in well under a second. */
export function safeLength(regex: RegExp): number {
  const { pattern } = parseRegExpLiteral(regex);
  const { factor, degree } = new Estimate(regex.flags).ways(pattern, ONWARD);
  const anchored = !regex.multiline && pattern.alternatives.every(({ elements }) => elements[0]?.raw === '^');
  // Each way walks the text, from each place where a match may start.
  const length = (MAX_STEPS / factor / regex.source.length) ** (1 / (degree + (anchored ? 1 : 2)));
  return Number.isFinite(degree + factor) ? Math.floor(length) : -1;
}
