// The transcript's words, in their own language and direction. The controls are in English.

import { setText } from "../dom.js";

const RIGHT_TO_LEFT =
  /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;

/**
 * By most of the words. `dir=auto` goes by the first letter, which is often a foreign name's.
 * @param {string} text
 */
export function directionOf(text) {
  if (!RIGHT_TO_LEFT.test(text)) return "ltr";
  const words = text.match(/[\p{L}\p{M}]+/gu) ?? [];
  return 2 * words.filter((word) => RIGHT_TO_LEFT.test(word)).length >= words.length
    ? "rtl"
    : "ltr";
}

/**
 * @param {HTMLElement} node
 * @param {string} text what it holds
 */
export function markLanguage(node, text) {
  const [language, direction] = [document.documentElement.lang, directionOf(text)];
  if (node.lang !== language) node.lang = language;
  if (node.dir !== direction) node.dir = direction;
}

/**
 * @param {HTMLElement} node
 * @param {string} text
 */
export function setWords(node, text) {
  setText(node, text);
  markLanguage(node, text);
}
