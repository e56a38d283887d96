// A workbook holds a date as a count of days. It has no time zone, so all of this is in UTC.

const DAY = 86_400_000;
/** The serial of 1970-01-01. */
const EPOCH_1900 = 25_569;
const EPOCH_1904 = 24_107;
/** Excel believes in 29 February 1900, and gives it this serial. */
const FALSE_LEAP_DAY = 60;
const YEAR_10000 = Date.UTC(10_000, 0, 1);

/** A Date is slow to parse and to print, and a table's days repeat. */
function remembered<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    if (known.size > 50_000) known.clear();
    let value = known.get(key);
    if (value === undefined) known.set(key, (value = compute(key)));
    return value;
  };
}

const dayText = remembered((day: number) => new Date(day * DAY).toISOString().slice(0, 10));

/** From the digits of a date, as in 20240131; NaN if there is no such day. */
const daySerial = remembered((digits: number) => {
  const day = Date.UTC(Math.floor(digits / 10_000), (Math.floor(digits / 100) % 100) - 1, digits % 100) / DAY;
  return Number(dayText(day).replaceAll('-', '')) === digits ? day + EPOCH_1900 : NaN;
});

/** The serial of `2024-01-31` or `2024-01-31T09:30:00.250`; null if there is no such moment, or readers differ on it. */
export function serialOf(iso: string): number | null {
  const day = daySerial(Number(iso.slice(0, 4) + iso.slice(5, 7) + iso.slice(8, 10)));
  const time = iso.length === 10 ? 0 : Date.parse(`1970-01-01T${iso.slice(11)}Z`);
  return day > FALSE_LEAP_DAY && time < DAY ? day + time / DAY : null;
}

const twoDigits = (value: number): string => (value < 10 ? `0${value}` : String(value));

function clockText(time: number): string {
  const seconds = Math.floor(time / 1000);
  const fraction = time % 1000 === 0 ? '' : `.${String(time % 1000).padStart(3, '0')}`;
  return `${twoDigits(Math.floor(seconds / 3600))}:${twoDigits(Math.floor(seconds / 60) % 60)}:${twoDigits(seconds % 60)}${fraction}`;
}

/**
 * `2024-01-31T09:30:00`, with milliseconds if it has any; null for a serial that is no date. Unless `timed`, midnight
 * is left out.
 */
export function momentOf(serial: number, from1904: boolean, timed: boolean): string | null {
  const time = Math.round(serial * DAY);
  const days = Math.floor(time / DAY);
  const day = days - (from1904 ? EPOCH_1904 : days < FALSE_LEAP_DAY ? EPOCH_1900 - 1 : EPOCH_1900);
  const exists = from1904 ? days >= 0 : days >= 1 && days !== FALSE_LEAP_DAY;
  if (!exists || day * DAY >= YEAR_10000) return null;
  return timed || time > days * DAY ? `${dayText(day)}T${clockText(time - days * DAY)}` : dayText(day);
}

/** `09:30:00`, or `36:00:00` for a day and a half. */
export function durationOf(serial: number): string {
  return (serial < 0 ? '-' : '') + clockText(Math.round(Math.abs(serial) * DAY));
}
