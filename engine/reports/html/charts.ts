import { figure } from '../../wording.ts';
import { type Content, type Markup, markup } from './markup.ts';

// Plain SVG: the report runs no script, so that it shows the same in a mail client's preview and on paper.

export const WIDTH = 836;
export const LEFT = 150;
export const PLOT = 110;

export const at = (value: number): string => value.toFixed(1);

export function label(x: number, y: number, text: string, anchor = 'start', style = ''): Markup {
  return markup`<text x="${at(x)}" y="${at(y)}" text-anchor="${anchor}" class="${style}">${text}</text>`;
}

export function box(x: number, y: number, width: number, height: number, style: string, title?: string): Markup {
  const tip = title && markup`<title>${title}</title>`;
  return markup`<rect x="${at(x)}" y="${at(y)}" width="${at(width)}" height="${at(height)}" rx="2" class="${style}">${tip}</rect>`;
}

export function chart(height: number, description: string, contents: Content): Markup {
  return markup`<svg class="chart" viewBox="0 0 ${WIDTH} ${height}" role="img" aria-label="${description}">${contents}</svg>`;
}

/** A scale from zero to a round figure that has a whole half, with its grid lines. */
export function scale(title: string, most: number, top: number): { y(value: number): number; grid: Content } {
  const power = 10 ** Math.floor(Math.log10(Math.max(most, 2)));
  const limit = [10, 12, 16, 20, 30, 40, 50, 60, 80, 100]
    .map((step) => (step * power) / 10)
    .find((end) => end >= most && end % 2 === 0)!;
  const y = (value: number): number => top + PLOT * (1 - value / limit);
  const lines = [0, limit / 2, limit].map((value) => [
    markup`<line x1="${LEFT}" x2="${WIDTH}" y1="${at(y(value))}" y2="${at(y(value))}"/>`,
    label(LEFT - 8, y(value) + 4, figure(value), 'end'),
  ]);
  return { y, grid: [lines, label(0, top - 14, title, 'start', 'strong')] };
}
