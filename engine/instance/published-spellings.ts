import { realPath } from '../artifacts/files/paths.ts';
import { SpellingNotes, type WrittenSpellings } from '../artifacts/files/written-spellings.ts';
import { readInstance } from './commit-log.ts';

export type SpellingsOf = (path: string, size: number) => WrittenSpellings | undefined;

/** How the files that the instance has published are spelled. One of another size has been changed since. */
export function publishedSpellings(instanceFolder: string): SpellingsOf {
  const files = new Map<string, { size: number; spellings: WrittenSpellings | undefined }>();
  for (const { state } of readInstance(instanceFolder).steps.values()) {
    const publications = state.published ? state.publications! : [];
    const byTarget = new Map(publications.map(({ target, spellings }) => [target, spellings]));
    for (const { target, size, spelledLike = target } of publications) {
      const path = realPath(target);
      const own = byTarget.get(spelledLike);
      // A workbook keeps the sheets of the steps before.
      const before = /\.xlsx$/i.test(path) ? files.get(path)?.spellings : undefined;
      files.set(path, { size, spellings: before ? new SpellingNotes(before, own).list() : own });
    }
  }
  return (path, size) => {
    const file = files.size > 0 ? files.get(realPath(path)) : undefined;
    return file?.size === size ? file.spellings : undefined;
  };
}
