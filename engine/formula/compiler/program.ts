/**
 * The text of one JavaScript function of `row`. Nothing that a user wrote enters that text: values and helpers reach it
 * as constants, under names made here.
 */
export class Program {
  private readonly constants = new Map<unknown, string>();
  private readonly variables: string[] = [];
  private readonly statements: string[] = [];

  constant(value: unknown): string {
    if (typeof value === 'number' || typeof value === 'boolean' || value === null) return `(${value})`;
    if (!this.constants.has(value)) this.constants.set(value, `k${this.constants.size}`);
    return this.constants.get(value)!;
  }

  call(helper: (...values: never[]) => unknown, ...codes: string[]): string {
    return `${this.constant(helper)}(${codes.join(', ')})`;
  }

  variable(): string {
    this.variables.push(`v${this.variables.length}`);
    return this.variables.at(-1)!;
  }

  add(statement: string): void {
    this.statements.push(statement);
  }

  build<Built>(): Built {
    const constants = [...this.constants.values()].map((name, index) => `const ${name} = constants[${index}];`);
    const variables = this.variables.map((name) => `let ${name};`);
    const body = [...constants, 'return function formula(row) {', ...variables, ...this.statements, '};'];
    return new Function('constants', `'use strict';\n${body.join('\n')}`)([...this.constants.keys()]) as Built;
  }
}
