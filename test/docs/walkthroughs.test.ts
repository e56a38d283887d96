import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, sandbox, withSlashes } from '../support/sandbox.ts';

const pages = ['README.md', 'CONTRIBUTING.md', ...fs.readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)]
  .filter((page) => page.endsWith('.md'))
  .map((page) => [page, fs.readFileSync(join(ROOT, page), 'utf8')]);

/** In a page's output, a line `...` stands for any lines, and `…` for any text on its line. */
function patternOf(shown) {
  const lines = shown.map((line) =>
    line === '...' ? '(.*\\n)*' : `${line.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll('…', '.*')}\\n`,
  );
  return new RegExp(`^${lines.join('')}$`);
}

// A block with a title is a file to save. A console block holds commands, each with what it prints, if that is shown.
test.each(pages.filter(([, text]) => text.includes('```console')))('%s works word for word', async (_, text) => {
  const box = sandbox();
  for (const [, kind, title, body] of text.matchAll(/^```(\w+)(?: title="(.+)")?\n([^]*?)^```/gm)) {
    if (title) box.write(title, body);
    for (const entry of kind === 'console' ? body.split(/^\$ /m).slice(1) : []) {
      const [command, ...shown] = entry.trimEnd().split('\n');
      const [program, ...args] = command.split(' ');
      const { code, stdout } = program === 'cat' ? { code: 0, stdout: box.read(args[0]) } : await box.stepwell(...args);
      if (shown.length > 0) expect(withSlashes(stdout), command).toMatch(patternOf(shown));
      else expect(code, command).toBe(0);
    }
  }
});

function anchorsOf(text) {
  return [...text.matchAll(/^#+ (.+)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

test.each(pages)('the links of %s lead somewhere', (page, text) => {
  const prose = text.replace(/```[^]*?```|`.*?`/g, '');
  const broken = [...prose.matchAll(/]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].filter(([, path, anchor]) => {
    const file = join(ROOT, path ? join(dirname(page), path) : page);
    return !fs.existsSync(file) || (anchor && !anchorsOf(fs.readFileSync(file, 'utf8')).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
