// A workbook holds a date as a count of days. It has no time zone, so all of this is in UTC.

const DAY = 86_400_000;
/** The serial of 1970-01-01. */
const EPOCH_1900 = 25_569;
const EPOCH_1904 = 24_107;
/** Excel believes in 29 February 1900, and gives it this serial. */
const FALSE_LEAP_DAY = 60;
const YEAR_10000 = Date.UTC(10_000, 0, 1);

/** The serial of `2024-01-31` or `2024-01-31T09:30:00.250`; null if there is no such moment, or readers differ on it. */
export function serialOf(iso: string): number | null {
  const time = Date.parse(iso.length === 10 ? iso : `${iso}Z`);
  const serial = time / DAY + EPOCH_1900;
  // Date.parse turns 30 February into a day of March, and 24:00 into the next day.
  return serial >= FALSE_LEAP_DAY + 1 && new Date(time).getUTCDate() === Number(iso.slice(8, 10)) ? serial : null;
}

/** `2024-01-31T09:30:00`, with milliseconds if it has any; null for a serial that is no date. */
export function momentOf(serial: number, from1904: boolean): string | null {
  if (!from1904 && Math.floor(serial) === FALSE_LEAP_DAY) return null;
  const epoch = from1904 ? EPOCH_1904 : serial < FALSE_LEAP_DAY ? EPOCH_1900 - 1 : EPOCH_1900;
  const time = Math.round(serial * DAY) - epoch * DAY;
  if (!(serial >= (from1904 ? 0 : 1) && time < YEAR_10000)) return null;
  return new Date(time).toISOString().replace(/(\.000)?Z$/, '');
}

/** `09:30:00`, or `36:00:00` for a day and a half. */
export function durationOf(serial: number): string {
  const time = Math.round(Math.abs(serial) * DAY);
  const hours = String(Math.floor(time / 3_600_000)).padStart(2, '0');
  const rest = new Date(time % 3_600_000).toISOString().slice(13, time % 1000 === 0 ? 19 : 23);
  return (serial < 0 ? '-' : '') + hours + rest;
}
