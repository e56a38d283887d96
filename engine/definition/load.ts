import fs from 'node:fs';
import { resolve } from 'node:path';
import { StepwellError, explainFileError } from '../errors.ts';
import type { JobDefinition, Problem, XmlElement } from './definition.ts';
import { homeOf } from './home.ts';
import { JSL_NAMESPACES } from './jsl/grammar.ts';
import { parseXml, readXml } from './xml.ts';

export interface Loaded {
  definitions: JobDefinition[];
  /** Only what kept the file from being read. `validateFile` and `checkJob` judge what it says. */
  problems: Problem[];
}

function realPath(file: string): string {
  return fs.existsSync(file) ? fs.realpathSync(file) : resolve(file);
}

/** The first paragraph of the first comment that is not a licence notice. */
function descriptionIn(comments: string[]): string | undefined {
  const comment = comments.find((text) => text.trim() && !/copyright|licen[cs]ed? under|SPDX-/i.test(text));
  return comment
    ?.trim()
    .split(/\n\s*\n/)[0]
    .replace(/\s+/g, ' ');
}

function jslName(root: XmlElement): string {
  if (root.name !== 'job' || !JSL_NAMESPACES.includes(root.namespace)) {
    const found = root.name === 'job' ? `<job> in the namespace "${root.namespace}"` : `<${root.name}>`;
    const message = `This is not a job definition: its root is ${found}. A job starts with <job id="..." xmlns="${JSL_NAMESPACES[0]}">, or with Spring's <beans>.`;
    throw new StepwellError('not-a-job', message, root);
  }
  const name = root.attributes.id?.trim();
  if (!name) throw new StepwellError('missing-attribute', '<job> needs the attribute "id", which names it.', root);
  return name;
}

/** Reads the jobs of a file. A file whose text is in `sources` is taken from there instead of the disk. */
export function loadDefinitions(file: string, sources: Record<string, string> = {}): Loaded {
  const path = realPath(file);
  const given = new Map(Object.entries(sources).map(([name, text]) => [realPath(name), text]));
  try {
    const text = given.get(path) ?? readXml(path);
    const { root, leadingComments } = parseXml(text, path);
    const definition: JobDefinition = {
      name: jslName(root),
      dialect: 'jsl',
      file: path,
      description: descriptionIn(leadingComments),
      home: homeOf(path),
      sources: { [path]: text },
      root,
    };
    return { definitions: [definition], problems: [] };
  } catch (thrown) {
    const error = explainFileError(thrown, path);
    if (!(error instanceof StepwellError)) throw error;
    const { code, message, place } = error;
    return {
      definitions: [],
      problems: [{ severity: 'error', code, line: place.line ?? 1, message, file: place.file ?? path }],
    };
  }
}
