import type { Assignment } from './runner/protocol.ts';

export const MASK = '********';

export function secretsOf({ secrets, scope }: Pick<Assignment, 'secrets' | 'scope'>): Record<string, string> {
  return Object.fromEntries(secrets.map((name) => [name, scope.parameters[name]]));
}

/** Takes an execution's secrets out of whatever is about to be stored or shown. */
export class Redaction {
  private readonly pattern: RegExp | undefined;

  constructor(secrets: Record<string, string>) {
    // A log is kept line by line, and code passes values on inside JSON and addresses.
    const forms = Object.values(secrets)
      .flatMap((secret) => [...secret.split(/\r?\n/), JSON.stringify(secret).slice(1, -1), percentEncoded(secret)])
      .filter((form) => form.trim() !== '')
      .sort((a, b) => b.length - a.length);
    const literals = forms.map((form) => form.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
    this.pattern = forms.length > 0 ? new RegExp(literals.join('|'), 'g') : undefined;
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

function percentEncoded(text: string): string {
  // Through bytes, because half of a surrogate pair cannot be encoded.
  return encodeURIComponent(Buffer.from(text).toString());
}
