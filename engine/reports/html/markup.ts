import escapeHtml from 'escape-html';
import { figure } from '../../wording.ts';

/** Text that is known to be HTML. Any other string that goes into a page is escaped. */
export class Markup {
  constructor(readonly text: string) {}
}

export type Content = Markup | string | number | false | null | undefined | readonly Content[];

function textOf(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (Array.isArray(content)) return content.map(textOf).join('');
  return content === false || content == null ? '' : escapeHtml(String(content));
}

export function markup(literals: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(literals.reduce((text, literal, index) => text + textOf(contents[index - 1]) + literal));
}

/** A heading that ends in `#` is that of a column of figures. */
export function table(headings: string[], rows: Content[][], total?: Content[]): Markup {
  const align = (column: number): Content => headings[column].endsWith('#') && markup` class="figure"`;
  const line = (cells: Content[]): Markup =>
    markup`<tr>${cells.map((cell, column) => markup`<td${align(column)}>${typeof cell === 'number' ? figure(cell) : cell}</td>`)}</tr>\n`;
  const head = headings.map(
    (heading, column) => markup`<th scope="col"${align(column)}>${heading.replace(/#$/, '')}</th>`,
  );
  const last = total && markup`<tbody class="total">${line(total)}</tbody>`;
  return markup`<table><thead><tr>${head}</tr></thead><tbody>\n${rows.map(line)}</tbody>${last}</table>`;
}

export function section(title: string, ...contents: Content[]): Markup {
  return markup`<section><h2>${title}</h2>${contents}</section>\n`;
}

export function remark(text: Content): Markup {
  return markup`<p class="remark">${text}</p>`;
}

/** The start of a text that may be as long as a whole record. */
export function excerpt(text: string, length = 300): string {
  return text.length > length ? `${text.slice(0, length).replace(/\p{Surrogate}$/u, '')}…` : text;
}
