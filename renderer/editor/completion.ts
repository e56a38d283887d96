import type { Completion, CompletionContext, CompletionResult } from '@codemirror/autocomplete';
import { xml, xmlLanguage } from '@codemirror/lang-xml';
import { ensureSyntaxTree, syntaxTree } from '@codemirror/language';
import type { EditorState, Extension } from '@codemirror/state';
import type { Vocabulary } from '../../main/api/types.ts';

type SyntaxNode = ReturnType<typeof syntaxTree>['topNode'];

interface Tag {
  name: string;
  attributes: Record<string, string>;
}

/** The start tags of the elements around a node, innermost first. */
function tagsAround(state: EditorState, node: SyntaxNode | null): Tag[] {
  if (!node) return [];
  const start = node.name === 'Element' ? node.firstChild : null;
  const outer = tagsAround(state, node.parent);
  if (!start) return outer;
  const text = (part: SyntaxNode | null): string => (part ? state.sliceDoc(part.from, part.to) : '');
  const attributes = start
    .getChildren('Attribute')
    .map((each) => [text(each.getChild('AttributeName')), text(each.getChild('AttributeValue')).slice(1, -1)]);
  return [{ name: text(start.getChild('TagName')), attributes: Object.fromEntries(attributes) }, ...outer];
}

function valuesFor(attribute: string, [tag, ...outer]: Tag[], { builtIns }: Vocabulary): Completion[] {
  if (attribute === 'ref') {
    const role = tag.name === 'decision' ? 'decider' : tag.name;
    return builtIns
      .filter((each) => each.role === role)
      .map(({ name, description }) => ({ label: name, info: description }));
  }
  if (tag.name !== 'property') return [];
  const owner = outer.find(({ name }) => name !== 'properties');
  const properties = builtIns.find(({ name }) => name === owner?.attributes.ref)?.properties ?? [];
  if (attribute === 'value') {
    return properties.find(({ name }) => name === tag.attributes.name)?.values.map((label) => ({ label })) ?? [];
  }
  return properties.map(({ name, description, required }) => ({
    label: name,
    info: description,
    detail: required ? 'required' : undefined,
    boost: required ? 1 : 0,
  }));
}

/** Built-ins in a `ref`, their properties in a `name`, and a property's choices in its `value`. */
export function completeBuiltIns(vocabulary: Vocabulary, { state, pos }: CompletionContext): CompletionResult | null {
  // The editor parses only for as long as it has time, which on a busy machine may be short of the cursor.
  const tree = ensureSyntaxTree(state, state.doc.length, 2000) ?? syntaxTree(state);
  const node = tree.resolveInner(pos, -1);
  const name = node.name === 'AttributeValue' ? node.parent?.getChild('AttributeName') : null;
  if (!name) return null;
  const options = valuesFor(state.sliceDoc(name.from, name.to), tagsAround(state, node), vocabulary);
  return { from: node.from + 1, options, validFor: /^[\w.-]*$/ };
}

export function jobLanguage(vocabulary: Vocabulary): Extension {
  const elements = vocabulary.elements.map((element) => ({ ...element, top: element.name === 'job' }));
  const autocomplete = (context: CompletionContext): CompletionResult | null => completeBuiltIns(vocabulary, context);
  return [xml({ elements }), xmlLanguage.data.of({ autocomplete })];
}
