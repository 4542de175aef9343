// Times, counts and single lines, as wording.py and plain.py write them.

/** @param {number} number */
export const twoDigits = (number) => String(number).padStart(2, "0");

/** @param {number} seconds */
export function clock(seconds) {
  const whole = Math.max(Math.floor(seconds), 0);
  const [hour, minute] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  return `${hour ? `${hour}:${twoDigits(minute)}` : minute}:${twoDigits(whole % 60)}`;
}

/**
 * @param {number} number
 * @param {string} one
 * @param {string} many
 */
export const counted = (number, one, many) =>
  `${String(number).replace(/\B(?=(\d{3})+$)/g, ",")} ${number === 1 ? one : many}`;

/** @param {number} probability */
export const percent = (probability) => `${Math.round(100 * probability)}%`;

// biome-ignore lint/suspicious/noControlCharactersInRegex: Python counts these as spaces
const SPACES = /[\p{White_Space}\x1c-\x1f]+/u;
const UNPRINTABLE = /[\p{Cc}\p{Cs}\u202d\u202e]/gu;
const EMBEDDINGS = /[\u202a-\u202c\u2066-\u2069]/g;

/** @param {string} text */
export const wordsOf = (text) => text.replace(EMBEDDINGS, "").split(SPACES).filter(Boolean);

/** @param {string} text */
export const oneLine = (text) => wordsOf(text).join(" ").replace(UNPRINTABLE, "\ufffd");
