import fs from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'rolldown';

const PACKAGE_FOLDER = /^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/;

function noticeOf(folder: string): string {
  const read = (name: string): string => fs.readFileSync(join(folder, name), 'utf8').trim();
  const { name, version, license, author } = JSON.parse(read('package.json'));
  const texts = fs
    .readdirSync(folder)
    .filter((file) => /^(licen[cs]e|copying|notice)/i.test(file))
    .map(read);
  const credit = `By ${author?.name ?? author ?? 'its authors'}. The package holds no licence text.`;
  return [`${name} ${version} (${license})`, ...(texts.length > 0 ? texts : [credit])].join('\n\n');
}

/** Puts beside a bundle the licences of the packages that went into it. */
export function notices(): Plugin {
  return {
    name: 'notices',
    generateBundle(_, bundle) {
      const modules = Object.values(bundle).flatMap((file) => (file.type === 'chunk' ? file.moduleIds : []));
      // A leading NUL marks a module that a plugin made up.
      const folders = modules.flatMap((id) => (id.startsWith('\0') ? [] : (PACKAGE_FOLDER.exec(id)?.[0] ?? [])));
      const parts = [
        'The bundles in this folder contain these packages.',
        ...[...new Set(folders)].sort().map(noticeOf),
      ];
      const source = `${parts.join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
      this.emitFile({ type: 'asset', fileName: 'THIRD-PARTY-NOTICES.txt', source });
    },
  };
}
