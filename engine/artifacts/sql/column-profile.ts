import type { CellKind, Spelling } from '../../rows/columns.ts';
import { dateReadings, readDate, whyNotDate } from '../../rows/dates.ts';
import { numberReadings, plainNumber, readNumber, readsPoint, whyNotNumber } from '../../rows/numbers.ts';
import type { Origin, Row } from '../../rows/row.ts';
import { CANONICAL } from '../../rows/spelling.ts';

/** A `code` is written in digits but would not survive as a number: `007`, `+4420794601`, `12E3`. */
export type ValueClass = 'number' | 'date' | 'boolean' | 'json' | 'code' | 'word' | 'ambiguous';

export interface Example {
  text: string;
  origin: Origin | null;
  /** For an ambiguous value: the rest of a sentence that starts with it. */
  why?: string;
}

const MAX_DIGITS = 38;
const MAX_REMEMBERED = 5000;
const PLAIN_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?$/;
const CODE = /^-?0\d|^\+[\d ]{7,}$|^\d+e\d+$/i;
const NETWORK_ADDRESS = /^(?:(?:0|[1-9]\d?|1\d\d|2[0-5]\d)(?:\.|$)){4}$/;
/** What a number or date may start with, such as `12`, `(£5`, `USD 5` and `Mon, 3`, but not `SKU-12`. */
const STARTS_AS_VALUE = /^[^\p{L}]|^\p{L}+[ ,.\p{Sc}]|^\p{L}+[-/]\d\d?\D|^(?:USD|EUR|GBP|CHF|kr)\d/u;

/** All that the values of a column show about its type, gathered as they pass. None is left out as a sample would. */
export class ColumnProfile {
  /** The first value of each class. */
  readonly examples: Partial<Record<ValueClass, Example>> = {};
  /** Nothing that comes can make the column other than text. */
  settled: boolean;
  /** As a number or date, some value would be written otherwise than it was. */
  private respelled = false;
  padded = false;
  /** Some value came as text, and not as a number or date of its format. */
  inferred = false;
  private wholeDigits = 1;
  private leastScale = Infinity;
  private scale = 0;
  trailingZeros = false;
  private exceedsDouble = false;
  private shortestDate = Infinity;
  private longestDate = 0;
  /** Those of all of its cells, as they were written. */
  readonly spellings = new Set<Spelling>();
  private spelling: Spelling = {};
  private readonly computed: boolean;
  private readonly dates = new Map<string, string>();

  /** `computed` says that the column is compared or computed with, so that every spelling must be read. */
  constructor(
    readonly declared: CellKind | undefined,
    { computed }: { computed: boolean },
  ) {
    this.computed = computed;
    this.settled = declared === 'text';
  }

  /** Notes a cell that is not empty, and gives its canonical spelling as a number or date where that differs. */
  add(text: string, kind: CellKind, row: Row, cell: number): string | undefined {
    if (kind === 'text') return this.addText(text, row, cell);
    if (kind === 'number' && text.includes('.')) this.spellings.add(CANONICAL);
    if (kind === 'number') this.addNumber(text, text, row);
    else if (kind === 'date' || kind === 'datetime') this.addDate(text, text, row);
    else this.see(kind === 'boolean' ? 'boolean' : 'json', text, row);
    return undefined;
  }

  private addText(text: string, row: Row, cell: number): string | undefined {
    const bare = text.trim();
    if (bare !== text) this.padded = this.respelled = true;
    if (this.settled) return undefined;
    if (bare === '') return '';
    this.inferred = true;
    if (row.spelling(cell) !== this.spelling) {
      this.spelling = row.spelling(cell);
      this.dates.clear();
    }
    const canonical = this.read(bare, row);
    if (canonical === text) return undefined;
    this.respelled = true;
    this.settled = !this.computed;
    return canonical;
  }

  private read(text: string, row: Row): string | undefined {
    const { spelling } = this;
    if (PLAIN_NUMBER.test(text) && (readsPoint(spelling) || !text.includes('.')))
      return this.addNumber(text, text, row);
    const known = this.dates.get(text);
    if (known !== undefined) return known;
    if (!STARTS_AS_VALUE.test(text) || !/\d/.test(text) || NETWORK_ADDRESS.test(text))
      return this.see('word', text, row);
    const number = readNumber(text, spelling);
    if (number !== undefined) return CODE.test(text) ? this.see('code', text, row) : this.addNumber(number, text, row);
    const date = readDate(text, spelling);
    if (date !== undefined) {
      if (this.dates.size < MAX_REMEMBERED) this.dates.set(text, date);
      return this.addDate(date, text, row);
    }
    if (Object.values(dateReadings(text)).some(Boolean)) return this.see('ambiguous', text, row, whyNotDate);
    if (Object.values(numberReadings(text)).some(Boolean)) return this.see('ambiguous', text, row, whyNotNumber);
    return this.see('word', text, row);
  }

  private addNumber(number: string, text: string, row: Row): string | undefined {
    const point = number.indexOf('.');
    const scale = point < 0 ? 0 : number.length - point - 1;
    const negative = number[0] === '-';
    const wholeDigits = (point < 0 ? number.length : point) - Number(negative);
    if (wholeDigits > this.wholeDigits) this.wholeDigits = wholeDigits;
    if (scale > this.scale) this.scale = scale;
    if (scale < this.leastScale) this.leastScale = scale;
    if (scale > 0 && number[number.length - 1] === '0') this.trailingZeros = true;
    if (negative && number[1] === '0' && Number(number) === 0) this.respelled = true;
    if (number.length > 15 && !this.exceedsDouble) this.exceedsDouble = plainNumber(Number(number)) !== number;
    this.see('number', text, row);
    return number;
  }

  private addDate(date: string, text: string, row: Row): string {
    this.shortestDate = Math.min(this.shortestDate, date.length);
    this.longestDate = Math.max(this.longestDate, date.length);
    this.see('date', text, row);
    return date;
  }

  private see(kind: ValueClass, text: string, row: Row, why?: (text: string, spelling: Spelling) => string): undefined {
    this.examples[kind] ??= { text, origin: row.origin(), why: why?.(text, this.spelling) };
    return undefined;
  }

  /** Whether the numbers vary in their decimals and none ends in a zero, as a spreadsheet writes them. */
  get shortest(): boolean {
    return this.leastScale < this.scale && !this.trailingZeros;
  }

  /** The SQL type that holds every value exactly; text if there is none, and undefined if there are no values. */
  type(narrowest: 18 | 38): string | undefined {
    const [only = this.declared, ...others] = Object.keys(this.examples) as (ValueClass | CellKind)[];
    if (this.settled || others.length > 0) return 'VARCHAR';
    switch (only) {
      case undefined:
      case 'null':
        return undefined;
      case 'number': {
        const digits = this.wholeDigits + this.scale;
        // Such long fractions come from floating point, and as decimals they would leave no room to multiply.
        const floating =
          !this.exceedsDouble && !this.trailingZeros && (this.scale > 12 || (digits > MAX_DIGITS && !this.inferred));
        if (floating) return 'DOUBLE';
        if (digits > MAX_DIGITS) return 'VARCHAR';
        if (digits > 18) return `DECIMAL(38,${this.scale})`;
        return this.scale === 0 ? 'BIGINT' : `DECIMAL(${narrowest},${this.scale})`;
      }
      case 'date':
        return this.longestDate <= 10 ? 'DATE' : this.longestDate <= 26 ? 'TIMESTAMP' : 'TIMESTAMP_NS';
      case 'datetime':
        return 'TIMESTAMP';
      case 'boolean':
        return 'BOOLEAN';
      case 'json':
        return 'JSON';
      default:
        return 'VARCHAR';
    }
  }

  /** SQL that reads one of the column's values, given in its canonical spelling, as that type. */
  cast(text: string, type: string): string {
    // DuckDB reads a narrow decimal several times faster, and widens it for next to nothing.
    const narrow = type.startsWith('DECIMAL') && this.wholeDigits + this.scale <= 18;
    return `(${text})${narrow ? `::DECIMAL(18,${this.scale})` : ''}::${type}`;
  }

  /** Whether text would come back from its type with another spelling. */
  get changesAsType(): boolean {
    const unevenScales = this.leastScale < this.scale && this.trailingZeros;
    const unevenDates = this.shortestDate === 10 && this.longestDate > 10;
    return this.inferred && (this.respelled || unevenScales || unevenDates);
  }
}
