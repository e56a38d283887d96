import { findFunction } from '../signatures.ts';
import type { Node } from '../syntax/tree.ts';
import { Memo, type Share } from './memo.ts';
import type { Operand, Operands, Wanted } from './operands.ts';

const NOTHING = -2;
const MORE = -1;
const MAX_MEMOS = 32;

interface Needs {
  /** The index of the one input column that a formula reads; else `NOTHING`, or `MORE` than that of the row. */
  reads: number;
  /** Whether computing it may cost more than finding it again. */
  costly: boolean;
}

function isCostly(node: Node): boolean {
  if (node.kind === 'arithmetic') return node.operator !== '*';
  if (node.kind !== 'call') return node.kind === 'like';
  const { group } = findFunction(node.name)!;
  return (
    /^(lookup|concat|fixed|format_number|is_date|is_number)$/.test(node.name) || !['number', 'special'].includes(group)
  );
}

/** Spares the work of the largest parts of a formula that depend on no cell, or on only one. */
export class Reuse {
  private readonly operands: Operands;
  private readonly needs = new Map<Node, Needs>();
  private memos = 0;
  private inside = false;

  constructor(operands: Operands) {
    this.operands = operands;
  }

  operand(node: Node, build: () => Operand): Operand {
    const { reads, costly } = this.needsOf(node);
    const byCell = reads >= 0 && costly && !this.inside && this.operands.hasBytes(reads);
    if (node.parts.length === 0 || (reads !== NOTHING && !byCell)) return build();
    const outer = this.inside;
    this.inside = true;
    const operand = build();
    this.inside = outer;
    const as = (wanted: Wanted): string =>
      byCell ? this.byCell(reads, operand.as(wanted)) : this.once(operand.as(wanted));
    const sharedAs: Operand['sharedAs'] = (wanted, share) => this.byCell(reads, operand.as(wanted), share);
    return { node, type: operand.type, as, sharedAs: byCell ? sharedAs : undefined };
  }

  /** Not before it is first reached, as it may fail in a branch that is never taken. */
  private once(code: string): string {
    return `(${this.operands.program.constant({ value: null })}.value ??= ${code})`;
  }

  private byCell(index: number, code: string, share?: Share): string {
    if (++this.memos > MAX_MEMOS) return code;
    const { program } = this.operands;
    const [memo, found] = [program.constant(new Memo(share)), program.variable()];
    return `((${found} = ${memo}.find(row, ${index})) !== undefined ? ${found} : ${memo}.keep(${code}))`;
  }

  private needsOf(node: Node): Needs {
    const known = this.needs.get(node);
    if (known) return known;
    // A name from `select` is no input column, and so has the index `MORE`.
    let reads = node.kind === 'column' ? this.operands.columns.indexOf(node.name) : NOTHING;
    if (node.kind === 'call' && node.name.startsWith('source_')) reads = MORE;
    let costly = isCostly(node);
    for (const part of node.parts.map((one) => this.needsOf(one))) {
      if (part.reads === NOTHING) continue;
      reads = reads === NOTHING || reads === part.reads ? part.reads : MORE;
      costly ||= part.costly;
    }
    this.needs.set(node, { reads, costly });
    return { reads, costly };
  }
}
