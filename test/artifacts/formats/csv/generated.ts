import fc from 'fast-check';

const text = fc
  .array(
    fc.constantFrom('a', 'bc', '7', ' ', ',', ';', '"', '\n', '\r\n', '\r', '\t', '\0', 'é', '王', '😀', '-', '#'),
    { maxLength: 6 },
  )
  .map((parts) => parts.join(''));

/** A cell as someone might write it: quoted if it must be or by whim, and with its quotes stray where it can. */
const cell = (delimiter) =>
  fc.tuple(text, fc.boolean()).map(([value, whim]) => {
    const needed = /[\r\n]|^"/.test(value) || (value + delimiter).indexOf(delimiter) < value.length;
    return { value, written: needed || whim ? `"${value.replaceAll('"', '""')}"` : value };
  });

/** A file of three columns, and the values in it. No row is blank, as its id sees to. */
export const table = (maxLength) =>
  fc.constantFrom(',', ';', '\t', '§', '::').chain((delimiter) =>
    fc
      .tuple(
        fc.array(fc.tuple(cell(delimiter), cell(delimiter), fc.constantFrom('\n', '\r\n', '\r')), {
          maxLength,
          size: 'max',
        }),
        fc.boolean(),
      )
      .map(([rows, unterminated]) => {
        const lines = rows.map(([a, b, end], id) => [a.written, id, b.written].join(delimiter) + end);
        const content = `${['a', 'id', 'b'].join(delimiter)}\n${lines.join('')}`;
        return {
          delimiter,
          content: unterminated ? content.replace(/(\r\n|\r|\n)$/, '') : content,
          values: rows.map(([a, b], id) => ({ a: a.value, id: String(id), b: b.value })),
        };
      }),
  );
