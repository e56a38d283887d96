import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { EditorView } from '@codemirror/view';
import { tags } from '@lezer/highlight';

const floating = { border: '1px solid var(--border)', background: 'var(--raised)', color: 'var(--text)' };

/** The editor in the app's own colours, which follow the theme by themselves. */
export const appearance = [
  EditorView.theme({
    '&': { height: '100%', fontSize: '12px' },
    '&.cm-focused': { outline: 'none' },
    '.cm-scroller': { fontFamily: 'var(--mono)', lineHeight: '20px', scrollbarWidth: 'thin' },
    '.cm-content': { padding: '8px 0', caretColor: 'var(--text)' },
    '.cm-gutters': { border: 'none', background: 'var(--surface)', color: 'var(--muted)' },
    '.cm-lineNumbers .cm-gutterElement': { minWidth: '40px', paddingRight: '8px' },
    '.cm-activeLine': { background: 'none' },
    '&.cm-focused .cm-activeLine': { background: 'color-mix(in srgb, var(--accent) 7%, transparent)' },
    '.cm-tooltip': { ...floating, borderRadius: '6px', boxShadow: 'var(--shadow)', fontFamily: 'var(--font)' },
    '.cm-tooltip-autocomplete > ul > li[aria-selected]': { background: 'var(--selected)', color: 'var(--text)' },
    '.cm-diagnostic': { maxWidth: '480px' },
    '.cm-panels': { ...floating, borderWidth: '1px 0', fontFamily: 'var(--font)' },
    '.cm-button, .cm-textfield': { ...floating, borderRadius: '4px', fontSize: '12px' },
    '.cm-panel.cm-search [name=close]': { color: 'var(--text)' },
    '.cm-searchMatch': { background: 'color-mix(in srgb, var(--warning) 25%, transparent)' },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.tagName, color: 'var(--accent)' },
      { tag: tags.attributeName, color: 'var(--stopped)' },
      { tag: [tags.attributeValue, tags.character], color: 'var(--good)' },
      { tag: [tags.comment, tags.processingInstruction, tags.angleBracket], color: 'var(--muted)' },
    ]),
  ),
];
