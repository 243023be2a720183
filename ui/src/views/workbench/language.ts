/** Redcode for CodeMirror: colours, completion and comments. */

import type { Completion, CompletionSource } from "@codemirror/autocomplete";
import { EditorState, RangeSetBuilder } from "@codemirror/state";
import { Decoration, EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import type { Schema } from "../../api/client";
import "../../redcode/redcode.css";
import { CONSTANTS, DIRECTIVES, MODIFIERS, OPCODES, tokenize } from "../../redcode/tokens";

const SINCE_94 = ["mul", "div", "mod", "seq", "sne", "nop", "ldp", "stp", "pin"];
const LACKED: Record<string, string[]> = { icws88: SINCE_94, cw88lite: [...SINCE_94, "slt"] };

const colours = ViewPlugin.define(
  (view) => ({
    decorations: coloured(view),
    update({ docChanged, viewportChanged }: ViewUpdate) {
      if (docChanged || viewportChanged) this.decorations = coloured(view);
    },
  }),
  { decorations: (plugin) => plugin.decorations },
);

export const redcode = [
  colours,
  EditorState.tabSize.of(8),
  EditorState.languageData.of(() => [{ commentTokens: { line: ";" } }]),
];

function coloured({ state: { doc }, viewport }: EditorView) {
  const ranges = new RangeSetBuilder<Decoration>();
  for (let n = doc.lineAt(viewport.from).number; n <= doc.lineAt(viewport.to).number; n++) {
    const line = doc.line(n);
    let at = line.from;
    for (const { kind, text } of tokenize(line.text)) {
      if (kind) ranges.add(at, at + text.length, Decoration.mark({ class: `redcode-${kind}` }));
      at += text.length;
    }
  }
  return ranges.finish();
}

/** Offers what the ruleset allows at the cursor: an opcode, a modifier, or a name. */
export function completions(rules: Schema["RulesView"] | undefined): CompletionSource {
  const dialect = String(rules?.settings.dialect);
  const banned = (rules?.settings.banned_opcodes ?? []) as string[];
  const opcodes = Object.entries({ ...OPCODES, ...DIRECTIVES }).filter(
    ([name]) => !LACKED[dialect]?.includes(name) && !banned.includes(name.toUpperCase()),
  );
  return (context) => {
    const { from, text } = context.matchBefore(/\w*/)!;
    const line = context.state.doc.lineAt(from);
    const before = line.text.slice(0, from - line.from);
    const modifier = before.endsWith(".");
    if (before.includes(";") || /^\d/.test(text) || !(text || modifier || context.explicit))
      return null;
    const cased = ([name, detail]: [string, string]): Completion => ({
      label: /[A-Z]/.test(text || before.slice(-2)) ? name.toUpperCase() : name,
      detail,
    });
    const options = modifier
      ? Object.entries(dialect === "icws94" ? MODIFIERS : {}).map(cased)
      : tokenize(before).some(({ kind }) => kind === "opcode" || kind === "directive")
        ? [...labels(context.state), ...CONSTANTS].map((label) => ({ label }))
        : opcodes.map(cased);
    return { from, options };
  };
}

function labels({ doc }: EditorState): Set<string> {
  const found = new Set<string>();
  for (const line of doc.iterLines()) {
    for (const { kind, text } of tokenize(line)) {
      if (kind === "label") found.add(text);
      else if (kind) break;
    }
  }
  return found;
}
