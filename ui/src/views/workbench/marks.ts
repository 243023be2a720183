/** What a run found out about lines, written at their ends. Marks follow their lines in edits. */

import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, WidgetType } from "@codemirror/view";

export interface Mark {
  line: number;
  kind: "loss" | "tie" | "change";
  text: string;
  /** More, for a pointer that rests on it. */
  title?: string;
}

export const setMarks = StateEffect.define<readonly Mark[]>();

export const marks = StateField.define({
  create: () => Decoration.none,
  update(shown, { changes, effects, newDoc }) {
    const given = effects.find((effect) => effect.is(setMarks))?.value;
    if (!given) return shown.map(changes);
    const notes = given
      .filter(({ line }) => line <= newDoc.lines)
      .map((mark) =>
        Decoration.widget({ widget: new Note(mark), side: 1 }).range(newDoc.line(mark.line).to),
      );
    return Decoration.set(notes, true);
  },
  provide: (field) => EditorView.decorations.from(field),
});

class Note extends WidgetType {
  constructor(readonly mark: Mark) {
    super();
  }

  toDOM() {
    const { kind, text, title = "" } = this.mark;
    const note = document.createElement("span");
    return Object.assign(note, { className: `wb-mark ${kind}`, textContent: text, title });
  }
}

/** Gathers what shares a line. */
export function byLine<T>(items: readonly T[], lineOf: (item: T) => number | null | undefined) {
  const lines = new Map<number, T[]>();
  for (const item of items) {
    const line = lineOf(item);
    if (line) lines.set(line, [...(lines.get(line) ?? []), item]);
  }
  return [...lines];
}
