/** Rule T4: `*` is any run, `?` one character. Linear passes, so that no pattern can stall. */
export function matches(pattern: string, subject: string): boolean {
  const [wanted, text] = [[...pattern], [...subject]];
  let reached = text.map(() => false);
  reached.unshift(true);
  for (const sign of wanted) {
    const first = reached.indexOf(true);
    const fits = (end: number): boolean => end > 0 && reached[end - 1] && (sign === '?' || sign === text[end - 1]);
    reached = reached.map((_, end) => (sign === '*' ? first >= 0 && end >= first : fits(end)));
  }
  return reached[text.length];
}
