/**
 * The last index below `count` whose key is at most `value`, or 0. Keys never decrease.
 * @param {number} count
 * @param {(index: number) => number} key
 * @param {number} value
 */
export function lastAtMost(count, key, value) {
  let [low, high] = [0, count - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (key(middle) <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}
