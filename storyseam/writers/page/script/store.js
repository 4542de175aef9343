// The page's one state. Views draw themselves from it, and keep none of their own.

import { original } from "./draft.js";
import { sentences } from "./programme.js";

/** @type {State} */
let current = {
  draft: original,
  past: [],
  future: [],
  cursor: 0,
  pinned: false,
  seen: new Set(),
  spoken: null,
  playing: false,
  playable: false,
  storage: "unused",
  message: "",
};

/** @type {{parts: (keyof State)[], draw: (state: State) => void}[]} */
const watchers = [];

export const state = () => current;

/**
 * Call `draw` now, and whenever one of these parts of the state has changed.
 * @param {(keyof State)[]} parts
 * @param {(state: State) => void} draw
 */
export function watch(parts, draw) {
  watchers.push({ parts, draw });
  draw(current);
}

/** @param {Partial<State>} changes */
export function update(changes) {
  const before = current;
  const after = { ...before, ...changes };
  current = after;
  for (const { parts, draw } of watchers) {
    if (parts.some((part) => before[part] !== after[part])) draw(current);
  }
}

/**
 * Put the cursor on a sentence, which then counts as looked at.
 * @param {number} index
 * @param {Partial<State>} changes
 */
export function select(index, changes = {}) {
  const cursor = Math.min(Math.max(index, 0), sentences.length - 1);
  const seen = current.seen.has(cursor) ? current.seen : new Set(current.seen).add(cursor);
  update({ cursor, seen, message: "", ...changes });
}
