import type { ArtifactHome } from '../artifacts/locator.ts';
import type { Place } from '../errors.ts';
import type { Dialect } from './model.ts';

export interface XmlElement {
  /** Without its prefix. */
  name: string;
  /** Empty when it has none. */
  namespace: string;
  /** One in a namespace is keyed `{namespace}name`. Namespace declarations and schema hints are left out. */
  attributes: Record<string, string>;
  children: XmlElement[];
  text: string;
  place: Required<Place>;
}

/** A job as it was written, before substitution. Plain JSON, so that it can be stored and sent to a runner. */
export interface JobDefinition {
  name: string;
  dialect: Dialect;
  /** The real path. */
  file: string;
  description?: string;
  /** Another job of the file runs this one as a step. */
  inner?: boolean;
  home: ArtifactHome;
  /** The text of the job's file and of all that it imports, by real path. */
  sources: Record<string, string>;
  /** The root element of the job's file, with each import replaced by what it imports. */
  root: XmlElement;
}

export interface Problem {
  severity: 'error' | 'warning';
  code: string;
  line: number;
  message: string;
  file?: string;
}
