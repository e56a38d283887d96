import type { Declaration } from '../artifacts/declaration.ts';
import { locate } from '../artifacts/locator.ts';
import { propertyOf } from '../artifacts/settings.ts';
import type { JobDefinition, XmlElement } from '../definition/definition.ts';
import type { SeenArtifact } from '../definition/reading.ts';
import { readJob } from '../definition/resolve.ts';
import type { Value } from '../definition/value.ts';
import { pathWithin } from './contents.ts';
import { findManifest } from './manifest.ts';
import { parametersOf } from './parameters.ts';

// What a package can do beyond reading files and writing those that its user names. Whatever cannot be told for sure
// before a run counts as something that it can do.

const WORDS = {
  code: 'Run its own code, which can do anything that you can do on this computer',
  command: 'Start other programs',
  sql: 'Run SQL, which can read and write any of your files',
  files: 'Copy, move, unpack or delete files',
  write: 'Write to files that it chooses itself',
  unknown: 'Use parts that are missing, or are chosen only when it runs',
};

type Kind = keyof typeof WORDS;
type Finding = [kind: Kind, example: string];

export interface Capability {
  kind: Kind;
  /** Goes on from "This package can". */
  description: string;
  /** The modules, programs or paths concerned. */
  examples: string[];
}

function spelled({ text, open, mentions }: Value): string {
  if (!open) return text;
  if (mentions.length === 1 && mentions[0].fallback) return mentions[0].fallback;
  const names = [...new Set(mentions.map(({ parameter }) => `"${parameter}"`))].join(' and ');
  return `a name made from ${names || 'values found as it runs'}${text && ` and "${text}"`}`;
}

/** Nothing, if the path is just a parameter that the user must choose, and sees to be an output. */
function writeFindings(path: Value, definition: JobDefinition): Finding[] {
  if (path.text === '' && !path.open) return [];
  const [mention, ...others] = path.mentions;
  if (path.text !== '' || !mention?.whole || mention.optional || others.length > 0) return [['write', spelled(path)]];
  const parameter = parametersOf(definition).find(({ name }) => name === mention.parameter)!;
  const suggested = parameter.default ?? parameter.choices?.[0];
  if (suggested !== undefined) return [['write', suggested]];
  return parameter.type === 'output' ? [] : [['write', `the file given as "${parameter.name}"`]];
}

function builtInFindings(declaration: Declaration, { properties }: SeenArtifact, definition: JobDefinition): Finding[] {
  const findings: Finding[] = [];
  for (const [name, { value }] of properties) {
    const type = propertyOf(declaration, name)?.type;
    if (type === 'output') findings.push(...writeFindings(value, definition));
    if (type === 'sql') findings.push(['sql', declaration.name]);
  }
  const shown = (name: string): string => (properties.has(name) ? spelled(properties.get(name)!.value) : '');
  if (declaration.name === 'command') return [...findings, ['command', shown('program')]];
  if (declaration.name === 'files') return [...findings, ['files', shown('action')]];
  const known = declaration.role !== 'batchlet' || declaration.name === 'sql';
  return known ? findings : [...findings, ['unknown', declaration.name]];
}

function artifactFindings(artifact: SeenArtifact, definition: JobDefinition, root: string): Finding[] {
  if (artifact.ref.open) return [['unknown', `a ${artifact.role} named by a parameter`]];
  const ref = artifact.ref.text.trim();
  if (ref === '') return [];
  const location = locate(ref, definition.home);
  if (location.kind === 'missing') return [['unknown', ref]];
  if (location.kind === 'module') return [['code', pathWithin(root, location.file)]];
  return builtInFindings(location.declaration, artifact, definition);
}

/** A substituted name could turn into `path` and replace the one that was judged. */
function substitutedNames({ name, attributes, children }: XmlElement): Finding[] {
  const own: Finding[] = name === 'property' && /[#$]\{/.test(attributes.name) ? [['unknown', attributes.name]] : [];
  return [...own, ...children.flatMap(substitutedNames)];
}

function jobFindings(definition: JobDefinition, root: string): Finding[] {
  try {
    findManifest(definition.home.folders);
  } catch {
    return [['unknown', 'stepwell.json, which cannot be read']];
  }
  const { artifacts, problems } = readJob(definition, null).reading;
  return [
    ...artifacts.flatMap((artifact) => artifactFindings(artifact, definition, root)),
    ...substitutedNames(definition.root),
    // The reading passed over these, and whatever they hold.
    ...problems.filter(({ code }) => code === 'unsupported').map((): Finding => ['unknown', 'unsupported beans']),
  ];
}

/** Empty for a package that needs no trust. `files` are its paths within `root`. Runs none of its code. */
export function capabilitiesOf(root: string, definitions: JobDefinition[], files: string[]): Capability[] {
  const findings = [
    ...definitions.flatMap((definition) => jobFindings(definition, root)),
    ...files.filter((file) => /\.([cm]?[jt]s|node)$/i.test(file)).map((file): Finding => ['code', file]),
  ];
  return (Object.keys(WORDS) as Kind[]).flatMap((kind) => {
    const examples = findings.filter(([found]) => found === kind).map(([, example]) => example);
    if (examples.length === 0) return [];
    return { kind, description: WORDS[kind], examples: [...new Set(examples)].filter(Boolean) };
  });
}
