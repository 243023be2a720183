import { useEffect, useEffectEvent } from "react";

const TYPING = "input:not([type=range]), textarea, select, [contenteditable]";
const PRESSING = "button, summary, input[type=checkbox]";

/** Keys for the whole page, by `KeyboardEvent.key`, except where the focus has a use for them. */
export function useKeys(actions: Record<string, ((event: KeyboardEvent) => void) | undefined>) {
  const press = useEffectEvent((event: KeyboardEvent) => {
    const { key, target, ctrlKey, metaKey, altKey, defaultPrevented } = event;
    const action = actions[key.length === 1 ? key.toLowerCase() : key];
    if (!action || ctrlKey || metaKey || altKey || defaultPrevented) return;
    const taken = key === " " ? `${TYPING}, ${PRESSING}` : TYPING;
    if (target instanceof Element && target.closest(taken)) return;
    event.preventDefault();
    action(event);
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => press(event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);
}
