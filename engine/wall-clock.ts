/** The local time, counted in milliseconds as if it were UTC, so that it reads the same later in any time zone. */
export function wallClock(): number {
  const now = new Date();
  return now.getTime() - now.getTimezoneOffset() * 60_000;
}
