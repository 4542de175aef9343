// Messages above the controls, which stay until they are answered.

import { byId, element } from "../dom.js";

/** @type {Map<string, HTMLElement>} */
const shown = new Map();

/**
 * @param {string} topic a new notice replaces the last on its topic
 * @param {string} text
 * @param {Record<string, () => void>} answers by the labels of their buttons
 */
export function notify(topic, text, answers) {
  dismiss(topic);
  const buttons = Object.entries(answers).map(([label, answer]) => {
    const button = element("button", "", label);
    button.addEventListener("click", () => {
      dismiss(topic);
      answer();
    });
    return button;
  });
  const message = element("p", "", text);
  message.role = "alert";
  const notice = element("div", "notice", message, element("div", "buttons", ...buttons));
  shown.set(topic, notice);
  byId("notices").prepend(notice);
  return notice;
}

/** @param {string} topic */
export function dismiss(topic) {
  shown.get(topic)?.remove();
  shown.delete(topic);
}
