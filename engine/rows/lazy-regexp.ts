/** Built on first use. A pattern that ignores case in all scripts takes a millisecond, and every thread loads several. */
export function lazyRegExp(source: string, flags: string): Pick<RegExp, 'exec'> {
  let built: RegExp | undefined;
  return { exec: (text) => (built ??= new RegExp(source, flags)).exec(text) };
}
