import { didYouMean } from '../suggestion.ts';
import type { Implementation, Library } from './functions/library.ts';
import type { Lookup } from './lookup.ts';
import { findFunction, type FunctionGroup } from './signatures.ts';
import { formulaError, type Node, type NodeOf, nodesOf } from './syntax/tree.ts';
import { Moment } from './values/moment.ts';
import { Cell, GivenTextReader } from './values/value.ts';

const LIBRARIES: Record<Exclude<FunctionGroup, 'special'>, () => Promise<{ library: Library }>> = {
  text: () => import('./functions/text.ts'),
  regex: () => import('./functions/regex.ts'),
  number: () => import('./functions/number.ts'),
  scientific: () => import('./functions/scientific.ts'),
  date: () => import('./functions/date.ts'),
};

/** All that formulas use apart from the row. It is filled before the first row, so that compiling never waits. */
export class Environment {
  readonly now: Moment;
  private readonly parameters: Readonly<Record<string, string>>;
  private readonly implementations: Library = {};
  private readonly lookups = new Map<Node, Lookup>();

  constructor(parameters: Readonly<Record<string, string>>, clock: number) {
    this.parameters = parameters;
    this.now = Moment.fromText(new Date(clock).toISOString().slice(0, 19));
  }

  /** Loads the functions that the formulas call, and fails if a parameter of theirs is missing. */
  async load(formulas: readonly Node[]): Promise<void> {
    for (const node of formulas.flatMap((formula) => nodesOf(formula, 'parameter'))) this.parameter(node);
    const calls = formulas.flatMap((formula) => nodesOf(formula, 'call'));
    for (const group of new Set(calls.map(({ name }) => findFunction(name)!.group))) {
      if (group !== 'special') Object.assign(this.implementations, (await LIBRARIES[group]()).library);
    }
  }

  parameter(node: NodeOf<'parameter'>): Cell {
    const { name } = node;
    if (Object.hasOwn(this.parameters, name)) {
      return new Cell(this.parameters[name], 'text', new GivenTextReader(name));
    }
    const hint = didYouMean(name, Object.keys(this.parameters)) || ` Give it as ${name}=value.`;
    throw formulaError(`The job was given no parameter "${name}".${hint}`, node, 'missing-parameter');
  }

  implementation(name: string): Implementation {
    return this.implementations[name];
  }

  lookup(call: Node): Lookup {
    return this.lookups.get(call)!;
  }

  addLookup(call: Node, lookup: Lookup): void {
    this.lookups.set(call, lookup);
  }
}
