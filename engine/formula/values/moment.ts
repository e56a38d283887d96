import { ConversionError } from '../../errors.ts';
import { daysInMonth, twoDigits } from '../../rows/dates.ts';

export const SECONDS_IN_DAY = 86_400;
const DAYS_BEFORE_MONTH = [0, 0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365];

function daysBefore(year: number, month: number): number {
  // A year's own leap day counts from March.
  const leapYears = month > 2 ? year : year - 1;
  const leapDays = (leapYears >> 2) - ((leapYears / 100) | 0) + ((leapYears / 400) | 0);
  return (year - 1) * 365 + leapDays + DAYS_BEFORE_MONTH[month];
}

const LAST_SERIAL = daysBefore(10_000, 1) - 1;

function outOfCalendar(): ConversionError {
  return new ConversionError('The date falls outside the years 1 to 9999.');
}

/** A date on the wall calendar, perhaps with a time of day. It has no time zone, so every day has 24 hours. */
export class Moment {
  declare readonly year: number;
  declare readonly month: number;
  declare readonly day: number;
  /** Since midnight; -1 for a date that has no time. */
  declare readonly seconds: number;
  declare readonly nanoseconds: number;
  /** Its canonical text, once that has been asked for. */
  declare spelled: string;

  constructor(year: number, month: number, day: number, seconds = -1, nanoseconds = 0) {
    this.year = year;
    this.month = month;
    this.day = day;
    this.seconds = seconds;
    this.nanoseconds = nanoseconds;
    this.spelled = '';
  }

  static fromSerial(serial: number, seconds = -1, nanoseconds = 0): Moment {
    if (!(serial >= 0 && serial <= LAST_SERIAL)) throw outOfCalendar();
    let year = (serial / 365.2425 + 1) | 0;
    if (serial >= daysBefore(year + 1, 1)) year++;
    let month = (((serial - daysBefore(year, 1)) / 32) | 0) + 1;
    if (month < 12 && serial >= daysBefore(year, month + 1)) month++;
    return new Moment(year, month, (serial - daysBefore(year, month) + 1) | 0, seconds | 0, nanoseconds);
  }

  /** From canonical text. */
  static fromText(text: string): Moment {
    const part = (start: number, end = start + 2): number => Number(text.slice(start, end));
    if (text.length === 10) return new Moment(part(0, 4), part(5), part(8));
    const seconds = part(11) * 3600 + part(14) * 60 + part(17);
    return new Moment(part(0, 4), part(5), part(8), seconds, Number(text.slice(20).padEnd(9, '0')));
  }

  /** Null if the calendar has no such day. */
  static ofDay(year: number, month: number, day: number): Moment | null {
    const exists =
      year >= 1 && year <= 9999 && month >= 1 && month <= 12 && day >= 1 && day <= daysInMonth(year, month);
    return exists ? new Moment(year, month, day) : null;
  }

  /** Days since 0001-01-01, which was a Monday. */
  get serial(): number {
    return daysBefore(this.year, this.month) + this.day - 1;
  }

  get timed(): boolean {
    return this.seconds >= 0;
  }

  /** Seconds since midnight, where a date counts as its midnight. */
  get time(): number {
    return Math.max(0, this.seconds);
  }

  /** Equal for the same day, and larger for a later one. */
  get dayKey(): number {
    return (this.year << 9) | (this.month << 5) | this.day;
  }

  get weekday(): number {
    return (this.serial % 7) + 1;
  }

  at(seconds: number, nanoseconds = 0): Moment {
    return new Moment(this.year, this.month, this.day, seconds, nanoseconds);
  }

  plusDays(days: number): Moment {
    return Moment.fromSerial(this.serial + days, this.seconds, this.nanoseconds);
  }

  plusSeconds(seconds: number): Moment {
    const days = Math.floor((this.time + seconds) / SECONDS_IN_DAY);
    return Moment.fromSerial(this.serial + days, this.time + seconds - days * SECONDS_IN_DAY, this.nanoseconds);
  }

  plusMonths(months: number): Moment {
    const count = this.year * 12 + this.month - 1 + months;
    if (count < 12 || count >= 120_000) throw outOfCalendar();
    const year = (count / 12) | 0;
    const month = (count - year * 12 + 1) | 0;
    return new Moment(year, month, Math.min(this.day, daysInMonth(year, month)), this.seconds, this.nanoseconds);
  }

  compare(other: Moment): number {
    return this.dayKey - other.dayKey || this.time - other.time || this.nanoseconds - other.nanoseconds;
  }
}

const MAX_REMEMBERED_DAYS = 20_000;

/** A file has far fewer days than rows, so each is spelled once. */
export function rememberingDays(spell: (moment: Moment) => string): (moment: Moment) => string {
  const days = new Map<number, string>();
  return (moment) => {
    let text = days.get(moment.dayKey);
    if (text === undefined) {
      if (days.size >= MAX_REMEMBERED_DAYS) days.clear();
      text = spell(moment);
      days.set(moment.dayKey, text);
    }
    return text;
  };
}

const dayText = rememberingDays(({ year, month, day }) =>
  [String(year).padStart(4, '0'), twoDigits(month), twoDigits(day)].join('-'),
);

/** Canonical text. */
export function momentText(moment: Moment): string {
  return (moment.spelled ||= spell(moment));
}

function spell(moment: Moment): string {
  const { seconds, nanoseconds } = moment;
  if (seconds < 0) return dayText(moment);
  const time = `${twoDigits((seconds / 3600) | 0)}:${twoDigits(((seconds / 60) | 0) % 60)}:${twoDigits(seconds % 60)}`;
  const fraction =
    nanoseconds === 0
      ? ''
      : `.${String(nanoseconds)
          .padStart(9, '0')
          .replace(/0{1,6}$/, '')}`;
  return `${dayText(moment)}T${time}${fraction}`;
}
