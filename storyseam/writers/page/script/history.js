// One history for every kind of edit.

import { select, state, update } from "./store.js";

/**
 * Returns whether the command changed anything.
 * @param {Command} command
 */
export function perform(command) {
  const { draft, past, playing, pinned } = state();
  const edited = command.apply(draft);
  if (edited === draft) return false;
  const continues = command.group !== undefined && command.group === past.at(-1)?.command.group;
  const changes = {
    draft: edited,
    past: continues ? past : [...past, { command, draft }],
    future: [],
    message: `${command.name[0].toUpperCase()}${command.name.slice(1)}.`,
  };
  // A cursor that follows the recording goes on doing so.
  if (playing && !pinned) update(changes);
  else select(command.at, changes);
  return true;
}

export const undo = () => travel("past", "future", "Undid");
export const redo = () => travel("future", "past", "Redid");

/**
 * Returns the sentence where the change shows, if there was one to make.
 * @param {"past" | "future"} from
 * @param {"past" | "future"} to
 * @param {string} verb
 */
function travel(from, to, verb) {
  const now = state();
  const step = now[from].at(-1);
  if (!step) return null;
  // Typing that follows is a step of its own.
  const command = { ...step.command, group: undefined };
  const changes = {
    draft: step.draft,
    [from]: now[from].slice(0, -1),
    [to]: [...now[to], { command, draft: now.draft }],
    message: `${verb}: ${command.name}.`,
  };
  if (now.playing && !now.pinned) update(changes);
  else select(command.at, changes);
  return command.at;
}
