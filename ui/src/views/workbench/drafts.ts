/** Drafts live in this browser, each under a key of its own, so that tabs overwrite none. */

import { useSyncExternalStore } from "react";

export interface Draft {
  id: string;
  text: string;
  ruleset: string;
  touched: number;
  /** The last two texts that were run, the later first. */
  tried: string[];
  /** The browser had no room for it. */
  unsaved?: boolean;
}

const PREFIX = "corewars.draft.";
const DECLARED = /^;redcode-(\S+)/im;

const watchers = new Set<() => void>();
let drafts = Object.keys(localStorage)
  .filter((key) => key.startsWith(PREFIX))
  .map((key) => JSON.parse(localStorage.getItem(key)!) as Draft)
  .sort((a, b) => b.touched - a.touched);

addEventListener("storage", ({ key, newValue }) => {
  if (!key?.startsWith(PREFIX)) return;
  publish(key.slice(PREFIX.length), newValue ? (JSON.parse(newValue) as Draft) : undefined);
});

addEventListener("beforeunload", (event) => {
  if (drafts.some((draft) => draft.unsaved)) event.preventDefault();
});

/** The latest first. */
export function useDrafts() {
  return useSyncExternalStore(watch, () => drafts);
}

/** Gives the id of a draft with this text, and leaves every other as it is. */
export function openDraft(text: string, ruleset: string): string {
  text = text.replace(/\r\n?/g, "\n");
  const same = drafts.find((draft) => draft.text === text && draft.ruleset === ruleset);
  const id = same?.id ?? Math.random().toString(36).slice(2, 10);
  save(same ?? { id, text, ruleset, touched: 0, tried: [] });
  return id;
}

export function setText(id: string, text: string) {
  update(id, (draft) => ({ ...draft, text }));
}

/** A `;redcode-NAME` line follows, so that a downloaded file means the same. */
export function setRuleset(id: string, ruleset: string) {
  update(id, (draft) => ({
    ...draft,
    ruleset,
    text: draft.text.replace(DECLARED, () => `;redcode-${ruleset}`),
  }));
}

export function noteTried(id: string, text: string) {
  update(id, (draft) => ({ ...draft, tried: [...new Set([text, ...draft.tried])].slice(0, 2) }));
}

export function discardDraft(id: string) {
  localStorage.removeItem(PREFIX + id);
  publish(id);
}

export function declaredRuleset(text: string) {
  return DECLARED.exec(text)?.[1]?.toLowerCase();
}

export function nameOf(text: string): string {
  return /^[ \t]*;name[ \t]+(\S.{0,63})/im.exec(text)?.[1]?.trim() ?? "Unnamed";
}

function update(id: string, change: (draft: Draft) => Draft) {
  const draft = drafts.find((one) => one.id === id);
  if (draft) save(change(draft));
}

function save(draft: Draft) {
  draft = { ...draft, touched: Date.now(), unsaved: undefined };
  try {
    localStorage.setItem(PREFIX + draft.id, JSON.stringify(draft));
  } catch {
    draft.unsaved = true;
  }
  publish(draft.id, draft);
}

function publish(id: string, draft?: Draft) {
  drafts = [...(draft ? [draft] : []), ...drafts.filter((one) => one.id !== id)];
  watchers.forEach((watcher) => watcher());
}

function watch(watcher: () => void) {
  watchers.add(watcher);
  return () => watchers.delete(watcher);
}
