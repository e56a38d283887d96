import { escapeRegExp } from './artifacts/files/paths.ts';
import type { Assignment } from './runner/protocol.ts';

const MASK = '********';

export function secretsOf({ secrets, scope }: Pick<Assignment, 'secrets' | 'scope'>): Record<string, string> {
  return Object.fromEntries(secrets.map((name) => [name, scope.parameters[name]]));
}

/** Takes an execution's secrets out of whatever is about to be stored or shown. */
export class Redaction {
  private readonly pattern: RegExp | undefined;

  constructor(secrets: Record<string, string>) {
    // A log is kept line by line, and code passes values on inside JSON and addresses.
    const forms = Object.values(secrets)
      .flatMap((secret) => [...secret.split(/\r?\n/), inJson(secret), percentEncoded(secret)])
      .filter((form) => form.trim() !== '')
      .sort((a, b) => b.length - a.length);
    this.pattern = forms.length > 0 ? new RegExp(forms.map(escapeRegExp).join('|'), 'g') : undefined;
  }

  text(text: string): string {
    return this.pattern ? text.replace(this.pattern, MASK) : text;
  }

  /** A copy of plain data, with every text in it redacted. */
  data<Data>(data: Data): Data {
    return this.pattern ? JSON.parse(this.json(JSON.stringify(data))) : data;
  }

  json(json: string): string {
    if (!this.pattern) return json;
    return JSON.stringify(JSON.parse(json), (_, part: unknown) => (typeof part === 'string' ? this.text(part) : part));
  }
}

const SPELLINGS: Record<string, (secret: string) => string> = {
  secret: (secret) => secret,
  json: inJson,
  address: percentEncoded,
};
const STAND_IN = /\uE000(secret|json|address):(.*?)\uE000/gs;

/** Names secrets in texts that a resume gets back, with the values that it is given. */
export class StandIns {
  private readonly bySpelling = new Map<string, string>();
  private readonly pattern: RegExp;

  constructor(private readonly secrets: Record<string, string>) {
    for (const [kind, spell] of Object.entries(SPELLINGS)) {
      for (const [name, secret] of Object.entries(secrets)) {
        if (secret && !this.bySpelling.has(spell(secret)))
          this.bySpelling.set(spell(secret), `\uE000${kind}:${name}\uE000`);
      }
    }
    const spellings = [...this.bySpelling.keys()].sort((a, b) => b.length - a.length);
    // A longer number holds a PIN's digits by chance, and must not change when the PIN does.
    const sources = spellings.map((text) => (/^\d{1,7}$/.test(text) ? `(?<!\\d)${text}(?!\\d)` : escapeRegExp(text)));
    this.pattern = new RegExp(sources.join('|') || '(?!)', 'g');
  }

  get isEmpty(): boolean {
    return this.bySpelling.size === 0;
  }

  put(text: string): string {
    return text.replace(this.pattern, (spelling) => this.bySpelling.get(spelling)!);
  }

  resolve(text: string): string {
    return text.replace(STAND_IN, (_, kind: string, name: string) =>
      Object.hasOwn(this.secrets, name) ? SPELLINGS[kind](this.secrets[name]) : MASK,
    );
  }
}

function inJson(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

function percentEncoded(text: string): string {
  // Through bytes, because half of a surrogate pair cannot be encoded.
  return encodeURIComponent(Buffer.from(text).toString());
}
