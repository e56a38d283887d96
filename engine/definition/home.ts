import fs from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import type { ArtifactHome } from '../artifacts/locator.ts';
import { readXml } from './source-text.ts';
import { parseXml } from './xml.ts';

/** The job's folder, then the folders above it that a jar or war treats as roots. The last is the package's root. */
function foldersOf(file: string): string[] {
  const parts = dirname(file).split(sep);
  const meta = parts.lastIndexOf('META-INF');
  const web = parts.lastIndexOf('WEB-INF');
  const ends = [meta, web !== -1 && parts[web + 1] === 'classes' ? web + 2 : -1, web].filter((end) => end > 0);
  return [...new Set([dirname(file), ...ends.map((end) => resolve(parts.slice(0, end).join(sep) + sep))])];
}

function aliasesIn(folder: string): [id: string, className: string][] {
  const file = join(folder, 'META-INF', 'batch.xml');
  if (!fs.existsSync(file)) return [];
  return parseXml(readXml(file), file)
    .root.children.filter(({ name, attributes }) => name === 'ref' && attributes.id && attributes.class)
    .map(({ attributes }) => [attributes.id.trim(), attributes.class.trim()]);
}

export function homeOf(file: string): ArtifactHome {
  const folders = foldersOf(file);
  return { folders, aliases: Object.fromEntries(folders.toReversed().flatMap(aliasesIn)) };
}
