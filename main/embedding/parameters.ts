/** A parameter that is null or undefined counts as not given. */
export function parameterTexts<Value>(
  parameters: Record<string, Value> | null,
  write: (value: Value, name: string) => string,
): Record<string, string> {
  const given = Object.entries(parameters ?? {}).filter(([, value]) => value != null);
  return Object.fromEntries(given.map(([name, value]) => [name, write(value, name)]));
}
