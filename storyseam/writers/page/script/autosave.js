// Corrections are kept in the browser as they are made. Each visit to the page has an entry of its
// own, so neither a second tab nor an offer that was ignored writes over earlier work.

import { original, sameContent } from "./draft.js";
import { restore } from "./edits.js";
import { perform } from "./history.js";
import { data } from "./programme.js";
import { state, update, watch } from "./store.js";
import { notify } from "./views/notices.js";

const FORMAT_VERSION = 1;
const PREFIX = `storyseam/${data.fingerprint}/`;

/**
 * @typedef {object} Entry
 * @property {number} format_version
 * @property {number} time
 * @property {readonly Story[]} stories
 * @property {readonly Turn[]} [turns] only if they were touched
 * @property {boolean} turnsChecked
 * @property {number[]} seen
 */

const newKey = () => PREFIX + crypto.getRandomValues(new Uint32Array(2)).join("-");
let key = newKey();

export function startAutosave() {
  for (const [storedKey, entry] of storedEntries()) offer(storedKey, entry);
  watch(["draft", "seen"], save);
}

/** @param {State} state */
function save({ draft, seen, storage }) {
  if (draft === original && storage === "unused") return;
  /** @type {Entry} */
  const entry = {
    format_version: FORMAT_VERSION,
    time: Date.now(),
    stories: draft.stories,
    turns: draft.turnsChecked || draft.turns !== original.turns ? draft.turns : undefined,
    turnsChecked: draft.turnsChecked,
    seen: [...seen],
  };
  try {
    if (draft === original) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(entry));
    update({ storage: "kept" });
  } catch {
    update({ storage: "refused" });
  }
}

/** @returns {[string, Entry][]} oldest first */
function storedEntries() {
  try {
    return Object.entries(localStorage)
      .filter(([name]) => name.startsWith(PREFIX))
      .map(([name, json]) => /** @type {[string, Entry]} */ ([name, JSON.parse(json)]))
      .filter(([, entry]) => entry.format_version === FORMAT_VERSION)
      .sort(([, one], [, other]) => one.time - other.time);
  } catch {
    // Storage is refused. The first edit says so.
    return [];
  }
}

/**
 * @param {string} storedKey
 * @param {Entry} entry
 */
function offer(storedKey, { time, stories, turns = original.turns, turnsChecked, seen }) {
  const draft = { stories, turns, turnsChecked };
  // This page may have been made from those very corrections.
  if (sameContent(draft, original) && !(turnsChecked && data.models.speakers)) return;
  const when = new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
  notify(storedKey, `This browser has your corrections of ${when}.`, {
    Restore() {
      // What was edited since the page opened stays in its own entry.
      key = newKey();
      perform(restore(draft, state().cursor));
      update({ seen: new Set([...state().seen, ...seen]) });
      if (state().storage === "kept") localStorage.removeItem(storedKey);
    },
    Discard: () => localStorage.removeItem(storedKey),
  })
    .querySelector("button")
    ?.focus();
}
