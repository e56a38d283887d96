import type { BuiltInContext } from './built-in.ts';

export type Role = 'reader' | 'processor' | 'writer' | 'batchlet' | 'mapper' | 'decider';

/** `input` and `output` are paths: they reach the built-in absolute, and the launcher offers a file picker. */
type PropertyType = 'text' | 'integer' | 'boolean' | 'choice' | 'input' | 'output' | 'formula' | 'sql' | 'arguments';

export interface PropertyDeclaration {
  type: PropertyType;
  description: string;
  required?: true;
  default?: string | number | boolean;
  choices?: readonly string[];
  /** Says what is wrong with a value, if anything is. It touches no file: `validate` calls it too. */
  check?(value: string): string | undefined;
}

/** A name with `<parts>`, such as `table.<name>`, declares a family: look a given name up with `propertyOf`. */
export type PropertyDeclarations = Record<string, PropertyDeclaration>;

/**
 * All that is known of a built-in without loading it. Validation, launcher fields, completion and the reference page
 * come from this, so a file of declarations must stay light.
 */
export interface Declaration<Declared extends PropertyDeclarations = PropertyDeclarations> {
  name: string;
  role: Role;
  description: string;
  properties: Declared;
  /** For a batchlet that hands its output to a built-in writer: that writer, under whose name the output is declared. */
  writerOf?(settings: SettingsOf<Declared>): { ref: string; properties: Record<string, string> };
  /** Imports the implementation on demand, and builds it. */
  create(settings: SettingsOf<Declared>, context: BuiltInContext): Promise<object>;
}

type ValueOf<Property extends PropertyDeclaration> = Property extends { choices: readonly (infer Choice)[] }
  ? Choice
  : Property['type'] extends 'integer'
    ? number
    : Property['type'] extends 'boolean'
      ? boolean
      : string;

/** A built-in's properties once checked, typed and defaulted. */
export type SettingsOf<Declared extends PropertyDeclarations> = {
  -readonly [Name in keyof Declared]: Declared[Name] extends { required: true } | { default: unknown }
    ? ValueOf<Declared[Name]>
    : ValueOf<Declared[Name]> | undefined;
};

/** Keeps the literal types of the properties, so that `SettingsOf<typeof x.properties>` is exact. */
export function declare<const Declared extends PropertyDeclarations>(
  declaration: Declaration<Declared>,
): Declaration<Declared> {
  return declaration;
}
