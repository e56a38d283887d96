const ENTITIES: Record<string, string> = { '&amp;': '&', '&lt;': '<', '&gt;': '>', '&quot;': '"', '&apos;': "'" };
const ENTITY = /&(?:amp|lt|gt|quot|apos);/g;

/** A pattern for the named entities, and the characters that every version of XML leaves as they are, but `others`. */
export function plainText(others: string): string {
  const run = `[^<>&\0-\x08\v-\x1f\x7f-\x9f\u2028\ufffe\uffff${others}]*`;
  return `${run}(?:${ENTITY.source}${run})*`;
}

/** What a text that matched `plainText` stands for. */
export function withoutEntities(text: string): string {
  return text.includes('&') ? text.replace(ENTITY, (name) => ENTITIES[name]) : text;
}
