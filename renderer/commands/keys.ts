const onMac = navigator.userAgent.includes('Macintosh');
const MAC_SIGNS: Record<string, string> = { Mod: '⌘', Shift: '⇧', Alt: '⌥', Enter: '↩' };

/** `Mod+Shift+Enter` as this system writes it. */
export function spellKeys(keys: string): string {
  if (!onMac) return keys.replace('Mod', 'Ctrl');
  return keys
    .split('+')
    .map((key) => MAC_SIGNS[key] ?? key)
    .join('');
}

export function matchesKeys(event: KeyboardEvent, keys: string): boolean {
  const parts = keys.split('+');
  const key = parts.at(-1)!;
  // Under a Russian layout K types л, and under a French one 1 types &: then the key's place counts.
  const typed = /^[a-z.]/i.test(event.key) ? event.key : event.code.replace(/^(Key|Digit)/, '').replace('Period', '.');
  return (
    typed.toLowerCase() === key.toLowerCase() &&
    (onMac ? event.metaKey : event.ctrlKey) === parts.includes('Mod') &&
    event.altKey === parts.includes('Alt') &&
    event.shiftKey === parts.includes('Shift')
  );
}
