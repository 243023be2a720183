import { useEffect, useEffectEvent } from "react";
import type { Tool } from "./tools";

const MOD = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";
const KEYS = {
  [`${MOD} Enter`]: "benchmark",
  [`${MOD} Shift Enter`]: "compare",
  "Alt Enter": "explain",
  [`${MOD} S`]: "download",
  [`${MOD} /`]: "comment",
  "Ctrl Space": "complete",
  F8: "next problem",
  Tab: "leave the editor",
};

export function Shortcuts({ onRun, onSave }: { onRun: (tool: Tool) => void; onSave: () => void }) {
  const pressed = useEffectEvent((event: KeyboardEvent) => {
    const { key, altKey, shiftKey, repeat, target } = event;
    const mod = event.ctrlKey || event.metaKey;
    // On a link, these keys open a new tab.
    const runs = key === "Enter" && mod !== altKey && !(target instanceof HTMLAnchorElement);
    if (!runs && !(key === "s" && mod && !altKey)) return;
    event.preventDefault();
    if (repeat) return;
    if (runs) onRun(altKey ? "explain" : shiftKey ? "compare" : "benchmark");
    else onSave();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => pressed(event);
    // Captured, so that the editor does not take them.
    addEventListener("keydown", listener, true);
    return () => removeEventListener("keydown", listener, true);
  }, []);
  return (
    <ul className="legend dim optional wb-keys" aria-label="Keyboard shortcuts">
      {Object.entries(KEYS).map(([keys, effect]) => (
        <li key={keys}>
          <kbd>{keys}</kbd> {effect}
        </li>
      ))}
    </ul>
  );
}
