import { builtIns } from '../../../engine/artifacts/catalog.ts';
import { JSL_GRAMMAR } from '../../../engine/definition/jsl/grammar.ts';
import type { Vocabulary } from './views.ts';

/** What the editor completes. */
export function vocabulary(): Vocabulary {
  return {
    elements: Object.entries(JSL_GRAMMAR).map(
      ([name, { required = [], optional = [], single = [], repeated = [] }]) => ({
        name,
        attributes: [...required, ...optional],
        children: [...single, ...repeated],
      }),
    ),
    builtIns: builtIns.map(({ name, role, description, properties }) => ({
      name,
      role,
      description,
      properties: Object.entries(properties).map(([property, declared]) => ({
        name: property,
        description: declared.description,
        required: declared.required === true,
        values: declared.type === 'boolean' ? ['true', 'false'] : [...(declared.choices ?? [])],
      })),
    })),
  };
}
