// Keys work wherever the focus is, unless the focused control needs them itself.

import { ACTIONS, isOffered } from "./actions.js";
import { takesText } from "./dom.js";
import { state } from "./store.js";

/** @type {Record<string, string>} */
const KEY_NAMES = { " ": "Space", ArrowLeft: "←", ArrowUp: "↑", ArrowRight: "→", ArrowDown: "↓" };
/** Keys that may be held down. */
const REPEATING = ["←", "↑", "→", "↓", "J", "L", ",", "."];

export function startKeyboard() {
  document.addEventListener("keydown", (event) => {
    const action = actionOf(event);
    if (!action) return;
    event.preventDefault();
    if (!event.repeat || REPEATING.includes(nameOf(event))) action.run(state());
  });
  // Firefox presses a focused button when Space comes up, even if its going down was taken.
  document.addEventListener("keyup", (event) => {
    if (event.key === " " && actionOf(event)) event.preventDefault();
  });
}

/** @param {KeyboardEvent} event */
function actionOf(event) {
  const { target } = event;
  if (event.altKey || event.isComposing || document.querySelector("dialog[open]")) return;
  const key = nameOf(event);
  if (target instanceof Element && needs(target, key)) return;
  return Object.values(ACTIONS).find((action) => action.keys.includes(key) && isOffered(action));
}

/** @param {KeyboardEvent} event */
function nameOf({ key, code, ctrlKey, metaKey, shiftKey }) {
  // On a keyboard without Latin letters, a key goes by its place.
  const isForeign = /^\P{ASCII}+$/u.test(key) && code.startsWith("Key");
  const typed = isForeign ? code.slice("Key".length) : key;
  const name = KEY_NAMES[typed] ?? (typed.length === 1 ? typed.toUpperCase() : typed);
  if (ctrlKey || metaKey) return `Ctrl+${shiftKey ? "Shift+" : ""}${name}`;
  // With Shift, the arrows select text.
  return shiftKey && key.length > 1 ? `Shift+${name}` : name;
}

/**
 * @param {Element} control
 * @param {string} key
 */
function needs(control, key) {
  if (takesText(control)) return !key.startsWith("Ctrl+");
  if (control.matches("select")) return ["↑", "↓", "Home", "End", "Enter"].includes(key);
  if (control.matches("input")) return key === "Space";
  return control.matches("button") && key === "Enter";
}
