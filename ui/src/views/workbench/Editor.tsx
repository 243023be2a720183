import { acceptCompletion, autocompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { lintGutter, nextDiagnostic, setDiagnostics, type Diagnostic } from "@codemirror/lint";
import { Compartment, Transaction, type EditorState } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { useEffect, useEffectEvent, useImperativeHandle, useRef, type Ref } from "react";
import type { Schema } from "../../api/client";
import type { Problem } from "./check";
import "./editor.css";
import { completions, redcode } from "./language";
import { marks, setMarks, type Mark } from "./marks";

type Place = Pick<Problem, "line" | "column">;

export interface EditorHandle {
  goTo: (place: Place) => void;
  correct: (problem: Problem) => void;
}

interface Props {
  ref: Ref<EditorHandle>;
  text: string;
  onChange: (text: string) => void;
  rules: Schema["RulesView"] | undefined;
  /** Each of these two names the text that it is about, and is placed only on that text. */
  checked: { text: string; problems: Problem[] } | undefined;
  marked: { text: string; marks: Mark[] } | undefined;
}

const SEVERITY = { error: "error", warning: "warning", flaw: "info" } as const;
const completion = new Compartment();

export function Editor({ ref, text, onChange, rules, checked, marked }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null!);
  const changed = useEffectEvent(onChange);

  useEffect(() => {
    editor.current = createEditor(box.current!, (text) => changed(text));
    return () => editor.current.destroy();
  }, []);

  // The first text, and edits made outside the editor.
  useEffect(() => {
    const shown = editor.current.state.doc.toString();
    if (shown === text) return;
    editor.current.dispatch({
      changes: difference(shown, text),
      annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)],
    });
  }, [text]);

  useEffect(() => {
    const offer = autocompletion({
      override: [completions(rules)],
      icons: false,
      // Or Enter at the end of a line would complete its last word.
      selectOnOpen: false,
    });
    editor.current.dispatch({ effects: completion.reconfigure(offer) });
  }, [rules]);

  useEffect(() => {
    if (checked && checked.text !== text) return;
    const { state } = editor.current;
    const placed = (checked?.problems ?? []).filter(({ line }) => line);
    const diagnostics = placed.map((problem) => diagnostic(state, problem));
    editor.current.dispatch(setDiagnostics(state, diagnostics));
  }, [checked, text]);

  const stale = marked && marked.text !== text;
  useEffect(() => {
    editor.current.dispatch({ effects: setMarks.of([]) });
  }, [marked]);
  useEffect(() => {
    if (marked && !stale) editor.current.dispatch({ effects: setMarks.of(marked.marks) });
  }, [marked, stale]);

  useImperativeHandle(ref, () => ({
    goTo(place) {
      const { from, to } = rangeOf(editor.current.state, place);
      editor.current.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
      editor.current.focus();
    },
    correct(problem) {
      const changes = { ...rangeOf(editor.current.state, problem), insert: problem.meant };
      editor.current.dispatch({ changes });
      editor.current.focus();
    },
  }));

  return <div ref={box} className={stale ? "wb-editor stale" : "wb-editor"} />;
}

function createEditor(parent: HTMLElement, onChange: (text: string) => void) {
  const nonce = document.querySelector<HTMLMetaElement>('meta[name="style-nonce"]')!.content;
  return new EditorView({
    parent,
    extensions: [
      EditorView.cspNonce.of(nonce),
      EditorView.darkTheme.of(true),
      EditorView.contentAttributes.of({ "aria-label": "Redcode" }),
      EditorView.updateListener.of(({ docChanged, state, transactions }) => {
        if (docChanged && !transactions.some((one) => one.annotation(Transaction.remote)))
          onChange(state.doc.toString());
      }),
      lintGutter(),
      lineNumbers(),
      highlightActiveLine(),
      highlightSpecialChars(),
      history(),
      redcode,
      marks,
      completion.of([]),
      // Tab does not indent, so that it leaves the editor.
      keymap.of([
        { key: "Tab", run: acceptCompletion },
        { key: "F8", run: nextDiagnostic },
        ...defaultKeymap,
        ...historyKeymap,
      ]),
    ],
  });
}

/** Leaves the common start and end alone, and with them the cursor and what can be undone. */
function difference(old: string, text: string) {
  const shorter = Math.min(old.length, text.length);
  let [from, kept] = [0, 0];
  while (from < shorter && old[from] === text[from]) from++;
  while (from + kept < shorter && old.at(-1 - kept) === text.at(-1 - kept)) kept++;
  return { from, to: old.length - kept, insert: text.slice(from, text.length - kept) };
}

function diagnostic(state: EditorState, problem: Problem): Diagnostic {
  const { kind, message, fix } = problem;
  return {
    ...rangeOf(state, problem),
    severity: SEVERITY[kind],
    message: fix ? `${message}\nFix: ${fix}` : message,
  };
}

/** The word at a column, or with no column the line's code. */
function rangeOf({ doc }: EditorState, { line, column }: Place) {
  const { from, text } = doc.line(Math.min(line ?? 1, doc.lines));
  const start = column ? Math.min(column - 1, text.length) : Math.max(0, text.search(/\S/));
  const rest = text.slice(start);
  const found = column ? /^(\.?\w+|.?)/u.exec(rest)![0] : rest.split(";")[0]!.trimEnd();
  return { from: from + start, to: from + start + found.length };
}
