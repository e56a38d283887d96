import { createRequire } from 'node:module';
import type { SqlJsStatic } from 'sql.js';

let sqlite: Promise<SqlJsStatic> | undefined;

export function loadSqlite(): Promise<SqlJsStatic> {
  // `import` would first scan the whole of this CommonJS file for its exports.
  return (sqlite ??= createRequire(import.meta.url)('sql.js')());
}

/** A failure shows when `loadSqlite` is awaited. */
export function preloadSqlite(): void {
  loadSqlite().catch(() => {});
}
