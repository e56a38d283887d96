// The functions of the language, without their code: for the parser, the editor's completion and the reference page.

/** `whole` is a whole number, which a function gets or gives as a plain JavaScript number. */
export type ArgumentType = 'text' | 'number' | 'whole' | 'date' | 'boolean' | 'any';

export type FunctionGroup = 'text' | 'regex' | 'number' | 'scientific' | 'date' | 'special';

export interface FormulaFunction {
  name: string;
  /** As it is shown: `round(number, [places])`. */
  signature: string;
  description: string;
  aliases: string[];
  group: FunctionGroup;
  /** The last stands for any further arguments too. */
  takes: ArgumentType[];
  gives: ArgumentType;
  fewest: number;
  most: number;
}

type Entry = [signature: string, types: string, description: string, aliases?: string];

const MAX_ARGUMENTS = 1000;

// oxfmt-ignore
const ENTRIES: Record<FunctionGroup, Entry[]> = {
  text: [
    ['upper(text)', 'text > text', 'In capital letters.'],
    ['lower(text)', 'text > text', 'In small letters.'],
    ['proper(text)', 'text > text', 'With a capital at the start of each word.', 'initcap'],
    ['trim(text, [characters])', 'text text > text', 'Without spaces, or those characters, at either end.'],
    ['ltrim(text, [characters])', 'text text > text', 'Without spaces, or those characters, at the start.'],
    ['rtrim(text, [characters])', 'text text > text', 'Without spaces, or those characters, at the end.'],
    ['squeeze(text)', 'text > text', 'Trimmed, with each run of spaces and line breaks made one space.'],
    ['unaccent(text)', 'text > text', 'Without accents on Latin, Greek and Cyrillic letters.', 'strip_accents'],
    ['length(text)', 'text > whole', 'The number of characters.', 'len'],
    ['left(text, [count])', 'text whole > text', 'The first character, or so many.'],
    ['right(text, [count])', 'text whole > text', 'The last character, or so many.'],
    ['substr(text, start, [count])', 'text whole whole > text', 'The characters from a position, counted from 1, or from the end if negative.', 'substring mid'],
    ['find(part, text)', 'text text > whole', 'Where the part first is, from 1, in any letter case; 0 if it is absent.', 'search'],
    ['contains(text, part)', 'text text > boolean', 'Whether the text holds the part, in any letter case.'],
    ['starts_with(text, part)', 'text text > boolean', 'Whether the text starts with the part, in any letter case.'],
    ['ends_with(text, part)', 'text text > boolean', 'Whether the text ends with the part, in any letter case.'],
    ['exact(a, b)', 'text text > boolean', 'Whether two texts are the same in letter case and spaces too.'],
    ['replace(text, old, new)', 'text text text > text', 'With each exact occurrence of one text replaced by another.', 'substitute'],
    ['split_part(text, separator, number)', 'text text whole > text', 'One of the parts between separators, counted from 1, or from the end if negative.'],
    ['lpad(text, length, [filler])', 'text whole text > text', 'Filled on the left to that length. Longer text is never cut.'],
    ['rpad(text, length, [filler])', 'text whole text > text', 'Filled on the right to that length. Longer text is never cut.'],
    ['repeat(text, count)', 'text whole > text', 'The text so many times over.', 'rept'],
    ['reverse(text)', 'text > text', 'The characters from last to first.'],
    ['concat_ws(separator, text, ...)', 'text text > text', 'The texts that are not blank, with the separator between them.'],
    ['char(code)', 'whole > text', 'The character with that Unicode number.', 'chr'],
  ],
  regex: [
    ['regex_match(text, pattern, [flags])', 'text text text > boolean', 'Whether the pattern matches anywhere in the text.', 'regexp_matches regexp_like regexmatch regextest'],
    ['regex_extract(text, pattern, [group], [flags])', 'text text whole text > text', 'What the first group matched, or the whole pattern if it has none; blank if nothing did.', 'regexp_extract regexextract'],
    ['regex_replace(text, pattern, replacement, [flags])', 'text text text text > text', 'With every match replaced. In the replacement, $1 or \\1 is the first group.', 'regexp_replace regexreplace'],
  ],
  number: [
    ['round(number, [places])', 'number whole > number', 'Rounded, with a half going away from zero.'],
    ['round_up(number, [places])', 'number whole > number', 'Rounded away from zero.', 'roundup'],
    ['trunc(number, [places])', 'number whole > number', 'Rounded toward zero.', 'round_down rounddown'],
    ['floor(number)', 'number > number', 'The whole number at or below it.', 'int'],
    ['ceil(number)', 'number > number', 'The whole number at or above it.', 'ceiling'],
    ['abs(number)', 'number > number', 'Without its sign.'],
    ['sign(number)', 'number > whole', '-1, 0 or 1.'],
    ['mod(number, divisor)', 'number number > number', 'The remainder, with the sign of the number. Also written %.'],
    ['fixed(number, places)', 'number whole > any', 'Rounded, and written with exactly so many decimal places.'],
    ['format_number(number, places, [thousands], [mark])', 'number whole text text > text', 'As text for people, with a thousands separator and a decimal mark.'],
    ['number(value)', 'number > number', 'The value read as a number.', 'decimal to_number value'],
    ['integer(value)', 'number > number', 'The value read as a number, which must be whole.'],
  ],
  scientific: [
    ['power(number, exponent)', 'number number > number', 'The number to that power. Also written ^.', 'pow'],
    ['sqrt(number)', 'number > number', 'The square root.'],
    ['exp(number)', 'number > number', 'e to that power.'],
    ['ln(number)', 'number > number', 'The natural logarithm.'],
    ['log(number, [base])', 'number number > number', 'The logarithm to base 10, or to that base.', 'log10'],
  ],
  date: [
    ['date(value)', 'date > date', 'The value read as a date, without its time of day.', 'to_date'],
    ['datetime(value)', 'date > date', 'The value read as a date with a time of day.', 'timestamp'],
    ['parse_date(text, format)', 'text text > date', 'The text read as a date in that format.', 'strptime'],
    ['format_date(date, format)', 'date text > text', 'The date written in that format.', 'strftime'],
    ['make_date(year, month, day)', 'whole whole whole > date', 'That date, which must exist.'],
    ['year(date)', 'date > whole', 'The year.'],
    ['quarter(date)', 'date > whole', 'The quarter, 1 to 4.'],
    ['month(date)', 'date > whole', 'The month, 1 to 12.'],
    ['week(date)', 'date > whole', 'The ISO week, 1 to 53.'],
    ['day(date)', 'date > whole', 'The day of the month.'],
    ['weekday(date)', 'date > whole', 'The day of the week, from 1 for Monday to 7 for Sunday.'],
    ['hour(date)', 'date > whole', 'The hour, 0 to 23.'],
    ['minute(date)', 'date > whole', 'The minute.'],
    ['second(date)', 'date > whole', 'The second.'],
    ['add_days(date, days)', 'date whole > date', 'So many days later, or earlier if negative.'],
    ['add_months(date, months)', 'date whole > date', 'So many months later, on the last day of a month that is too short.', 'edate'],
    ['date_add(unit, count, date)', 'text whole date > date', 'So many years, quarters, months, weeks, days, hours, minutes or seconds later.', 'dateadd'],
    ['date_diff(unit, start, end)', 'text date date > whole', 'The number of complete units from start to end.', 'datediff'],
    ['days_between(start, end)', 'date date > whole', 'The number of calendar days from start to end.'],
    ['date_trunc(unit, date)', 'text date > date', 'The start of its year, quarter, month, week, day, hour, minute or second.'],
    ['end_of_month(date, [months])', 'date whole > date', 'The last day of its month, or of one so many months later.', 'eomonth last_day'],
  ],
  special: [
    ['if(condition, value, [otherwise])', 'boolean any any > any', 'One value or the other. Only the chosen one is computed.', 'iif'],
    ['coalesce(value, ...)', 'any > any', 'The first value that is not blank.', 'ifnull nvl'],
    ['nullif(value, other)', 'any any > any', 'Blank if the two are equal, else the first.'],
    ['if_error(value, otherwise)', 'any any > any', 'The value, or the other if computing it would reject the row.', 'iferror'],
    ['reject(reason)', 'text > any', 'Rejects the row with a ValidationError that gives this reason.', 'error'],
    ['least(value, ...)', 'any > any', 'The smallest of the values that are not blank.', 'min'],
    ['greatest(value, ...)', 'any > any', 'The largest of the values that are not blank.', 'max'],
    ['concat(text, ...)', 'text > text', 'The texts joined. Also written || or &.', 'concatenate'],
    ['text(value)', 'text > text', 'The value as text, which compares as text even if it holds a number.', 'varchar to_text'],
    ['boolean(value)', 'boolean > boolean', 'The value read as true or false.'],
    ['is_blank(value)', 'any > boolean', 'Whether it is empty or only spaces. Also written "is null".', 'isblank'],
    ['is_number(value)', 'any > boolean', 'Whether it is a number.', 'isnumber'],
    ['is_date(value)', 'any > boolean', 'Whether it is a date.', 'isdate'],
    ['lookup(file, keyColumn, key, valueColumn, [default])', 'text text any text any > any', 'A cell from the row of another file that has this key.'],
    ['now()', '> date', 'When the run began, in local time. A resumed run keeps it.'],
    ['today()', '> date', 'The date of now().'],
    ['source_file()', '> text', "The name of the row's file, without its folder."],
    ['source_path()', '> text', "The full path of the row's file."],
    ['source_line()', '> whole', "The line, or the sheet's row, on which the row starts."],
  ],
};

function functionOf(group: FunctionGroup, [signature, types, description, aliases]: Entry): FormulaFunction {
  const [name, ...parameters] = signature.split(/[(), ]+/).filter(Boolean);
  const takes = types.split(/[> ]+/).filter(Boolean) as ArgumentType[];
  return {
    name,
    signature,
    description,
    aliases: aliases?.split(' ') ?? [],
    group,
    gives: takes.pop()!,
    takes,
    fewest: parameters.filter((parameter) => /^\w/.test(parameter)).length,
    most: parameters.includes('...') ? MAX_ARGUMENTS : parameters.length,
  };
}

export const formulaFunctions: readonly FormulaFunction[] = Object.entries(ENTRIES).flatMap(([group, entries]) =>
  entries.map((entry) => functionOf(group as FunctionGroup, entry)),
);

const byName = new Map(
  formulaFunctions.flatMap((one) => [one.name, ...one.aliases].map((name) => [name, one] as const)),
);

export const functionNames: readonly string[] = [...byName.keys()];

export function findFunction(name: string): FormulaFunction | undefined {
  return byName.get(name);
}
