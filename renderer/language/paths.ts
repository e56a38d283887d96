// The host's paths, which may be in any system's spelling.

export function baseName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}

/** With its closing separator, so that a root stays one. Empty for a bare name. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}

export function isAbsolutePath(text: string): boolean {
  return /^(\/|[a-z]:\\|\\\\)/i.test(text);
}

/** An absolute path by its last part alone, and any other text as it is. */
export function shortPath(text: string): string {
  return isAbsolutePath(text) ? baseName(text) : text;
}
