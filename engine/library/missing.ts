import { locate } from '../artifacts/locator.ts';
import type { JobDefinition } from '../definition/definition.ts';
import type { ArtifactRole } from '../definition/reading.ts';
import { readJob } from '../definition/resolve.ts';

export interface MissingArtifact {
  ref: string;
  roles: ArtifactRole[];
  /** The names of the properties that the jobs give it. */
  properties: string[];
  /** Null if nothing suggests that it is a Java class. */
  javaClass: string | null;
  /** Where its module belongs, from `folder`; it may end in `#ExportName`. */
  module: string;
  folder: string;
}

const CLASS_NAME = /^([\p{L}_$][\p{L}\p{N}_$]*\.)+[\p{L}_$][\p{L}\p{N}_$]*$/u;

/** By simple name in lower case, because `@Named` calls the class `LineReader` "lineReader". */
function classesAmong(files: readonly string[]): Map<string, string> {
  const names = files
    .filter((file) => /\.(class|java)$/.test(file))
    .map((file) => file.replace(/^.*\b(classes|main\/java)\/|\.\w+$/g, '').replaceAll('/', '.'));
  return new Map(names.map((name) => [name.split('.').at(-1)!.toLowerCase(), name]));
}

/** The artifacts that the jobs name and that have no module. `files` are the package's, to find Java classes among. */
export function missingArtifacts(definitions: JobDefinition[], files: readonly string[] = []): MissingArtifact[] {
  const classes = classesAmong(files);
  const missing = new Map<string, MissingArtifact>();
  for (const definition of definitions) {
    const { aliases, folders } = definition.home;
    for (const artifact of readJob(definition, null).reading.artifacts) {
      const ref = artifact.ref.text.trim();
      const location = ref === '' ? undefined : locate(ref, definition.home);
      if (location?.kind !== 'missing') continue;
      const name = Object.hasOwn(aliases, ref) ? aliases[ref] : ref;
      const known = missing.get(name);
      missing.set(name, {
        ref: known?.ref ?? ref,
        roles: [...new Set([...(known?.roles ?? []), artifact.role])],
        properties: [...new Set([...(known?.properties ?? []), ...artifact.properties.keys()])],
        javaClass: CLASS_NAME.test(name) ? name : (classes.get(name.toLowerCase()) ?? null),
        module: /[\\/]/.test(name) ? name : location.expectedFile,
        folder: folders.at(-1)!,
      });
    }
  }
  const wanted = new Map<string, number>();
  for (const { module } of missing.values()) wanted.set(module, (wanted.get(module) ?? 0) + 1);
  // Classes of one simple name in different Java packages each get a file with the full name.
  return [...missing].map(([name, artifact]) =>
    wanted.get(artifact.module) === 1 ? artifact : { ...artifact, module: `artifacts/${name}.ts` },
  );
}
