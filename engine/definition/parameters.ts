import type { PropertyDeclaration } from '../artifacts/declaration.ts';
import { locate } from '../artifacts/locator.ts';
import { propertyOf } from '../artifacts/settings.ts';
import type { JobDefinition } from './definition.ts';
import type { SeenArtifact } from './reading.ts';
import { readJob } from './resolve.ts';
import type { Value } from './value.ts';

export interface ParameterInfo {
  name: string;
  type: 'text' | 'input' | 'output' | 'number' | 'date' | 'boolean' | 'choice';
  choices?: string[];
  default?: string;
  required: boolean;
}

interface Use {
  type: ParameterInfo['type'];
  choices?: readonly string[];
  required: boolean;
}

const BOUND_NAME = String.raw`(?<![\p{L}\p{N}_$])\$([\p{L}_][\p{L}\p{N}_]*)`;
const BOUND_NAMES = {
  formula: new RegExp(String.raw`'[^']*'?|"[^"]*"?|\[[^\]]*\]?|${BOUND_NAME}`, 'gu'),
  sql: new RegExp(String.raw`'[^']*'?|"[^"]*"?|--.*|/\*[^]*?(?:\*/|$)|\$\$[^]*?(?:\$\$|$)|${BOUND_NAME}`, 'gu'),
  arguments: /'[^']*'?|\$\$|\$([\p{L}_][\p{L}\p{N}_]*)/gu,
};

function usesIn({ mentions }: Value, { type, choices, required }: Use): ParameterInfo[] {
  return mentions.map(({ parameter, whole, optional, fallback }) => ({
    name: parameter,
    type: whole ? type : 'text',
    choices: whole ? choices?.slice() : undefined,
    default: fallback || undefined,
    required: required && !optional,
  }));
}

/** What the words around a `$name` show it to be. */
function boundType(before: string, after: string): ParameterInfo['type'] {
  if (/\bjoin\s+$|(?<!distinct\s+|\(\s*\w+\s+)\bfrom\s+$/i.test(before)) return 'input';
  if (/\bdate\s*\(\s*$/i.test(before) && /^\s*\)/.test(after)) return 'date';
  if (/^\s*(::\s*date\b|as\s+date\s*\))/i.test(after)) return 'date';
  return /[*/]\s*$/.test(before) || /^\s*[*/]/.test(after) ? 'number' : 'text';
}

function boundIn(text: string, language: keyof typeof BOUND_NAMES): ParameterInfo[] {
  return [...text.matchAll(BOUND_NAMES[language])]
    .filter(([, name]) => name !== undefined)
    .map(({ 0: found, 1: name, index }) => {
      const end = index + found.length;
      return {
        name,
        type:
          language === 'arguments'
            ? 'text'
            : boundType(text.slice(Math.max(0, index - 20), index), text.slice(end, end + 20)),
        required: true,
      };
    });
}

function usesInProperty(value: Value, { type, choices, required }: PropertyDeclaration): ParameterInfo[] {
  if (type === 'formula' || type === 'sql' || type === 'arguments') {
    return [...usesIn(value, { type: 'text', required: required === true }), ...boundIn(value.text, type)];
  }
  return usesIn(value, { type: type === 'integer' ? 'number' : type, choices, required: required === true });
}

function usesInArtifact({ ref, properties }: SeenArtifact, { home }: JobDefinition): ParameterInfo[] {
  const location = ref.text.trim() === '' ? undefined : locate(ref.text.trim(), home);
  if (location?.kind !== 'built-in') return [];
  return [...properties].flatMap(([name, { value }]) => {
    const property = propertyOf(location.declaration, name);
    return property ? usesInProperty(value, property) : [];
  });
}

/** The first use that shows a type decides it: a file that one step writes and the next reads is an output. */
function merged(uses: ParameterInfo[]): ParameterInfo {
  const { name, type, choices } = uses.find((use) => use.type !== 'text') ?? uses[0];
  const required = uses.some((use) => use.required);
  const defaults = [...new Set(uses.flatMap((use) => use.default ?? []))];
  // Where the defaults differ from place to place, no one value can stand for them.
  const fallback = defaults.length === 1 && !required ? defaults[0] : undefined;
  const isDate = type === 'text' && /^\d{4}-\d\d-\d\d$/.test(fallback ?? '');
  return {
    name,
    type: isDate ? 'date' : type,
    ...(choices && { choices }),
    ...(fallback !== undefined && { default: fallback }),
    required,
  };
}

/** The job's parameters, typed by where it uses them: those of its built-ins first, in the order of use. */
export function findParameters(definition: JobDefinition): ParameterInfo[] {
  const { reading } = readJob(definition, null);
  const byName = new Map<string, ParameterInfo[]>();
  for (const use of [
    ...reading.artifacts.flatMap((artifact) => usesInArtifact(artifact, definition)),
    ...reading.values.flatMap((seen) => usesIn(seen.value, seen)),
  ]) {
    const uses = byName.get(use.name) ?? [];
    uses.push(use);
    byName.set(use.name, uses);
  }
  return [...byName.values()].map(merged);
}
