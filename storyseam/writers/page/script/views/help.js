// The help's table of keys.

import { ACTION_GROUPS, isOffered } from "../actions.js";
import { byId, element } from "../dom.js";
import { watch } from "../store.js";

export function startHelp() {
  watch(["playable"], () => {
    const groups = Object.entries(ACTION_GROUPS).flatMap(([name, actions]) => {
      const rows = Object.values(actions).filter(isOffered).flatMap(newRow);
      const group = element("div", "", element("h3", "", name), element("dl", "", ...rows));
      return rows.length ? [group] : [];
    });
    byId("keys").replaceChildren(...groups);
  });
}

/** @param {import("../actions.js").Action} action */
const newRow = ({ keys, help }) => [
  element("dt", "", help),
  element("dd", "", ...keys.slice(0, 2).map((key) => element("kbd", "", key))),
];
