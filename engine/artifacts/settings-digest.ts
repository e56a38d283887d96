import { createHash } from 'node:crypto';
import type { ArtifactRef, Properties, Step } from '../definition/model.ts';
import { foreseenArtifacts, whereKnown } from './declared-files.ts';
import { type ArtifactHome, locate } from './locator.ts';
import { settingsOf } from './settings.ts';

export interface Surroundings {
  home: ArtifactHome;
  parameters: Properties;
  workingFolder: string;
}

/** Equal for as long as the built-ins among these would give the same output; empty if there are none. */
export function settingsDigest(artifacts: readonly ArtifactRef[], surroundings: Surroundings): string {
  const { home, parameters, workingFolder } = surroundings;
  const described = artifacts.flatMap((artifact) => {
    const location = locate(artifact.ref, home);
    if (location.kind !== 'built-in') return [];
    const { declaration } = location;
    return whereKnown(() => {
      const settings = settingsOf(declaration, artifact, workingFolder);
      // Only what the job gives, so that a property added in a later version changes nothing.
      const given = Object.keys(artifact.properties).map((name) => `${name}=${settings[name]}`);
      const used = Object.keys(parameters).filter((name) => given.some((text) => text.includes(`$${name}`)));
      return [[declaration.name, given.sort(), used.sort().map((name) => parameters[name])]];
    });
  });
  return described.length === 0
    ? ''
    : createHash('sha256').update(JSON.stringify(described)).digest('hex').slice(0, 16);
}

export function stepDigest(step: Step, surroundings: Surroundings): string {
  return settingsDigest(foreseenArtifacts(step), surroundings);
}
