// Keeps a container's children in step with the stories, one for each. Only the stories that
// changed are drawn again, so an edit costs little however long the programme is.

import { endOf } from "../draft.js";

/** @typedef {{story: Story, number: number, end: number}} Row */

/**
 * Returns the function that draws a list of stories.
 * @param {HTMLElement} container
 * @param {(id: number) => HTMLElement} create
 * @param {(node: HTMLElement, row: Row) => void} draw
 */
export function storyList(container, create, draw) {
  /** @type {Map<number, {node: HTMLElement, row: Row}>} */
  let drawn = new Map();

  /** @param {readonly Story[]} stories */
  return (stories) => {
    const before = drawn;
    drawn = new Map();
    const ids = new Set(stories.map(({ id }) => id));
    for (const [id, { node }] of before) if (!ids.has(id)) node.remove();
    let next = container.firstElementChild;
    for (const [number, story] of stories.entries()) {
      const row = { story, number, end: endOf(stories, number) };
      const old = before.get(story.id);
      const node = old?.node ?? create(story.id);
      if (node === next) next = node.nextElementSibling;
      else container.insertBefore(node, next);
      if (old?.row.story !== story || old.row.number !== number || old.row.end !== row.end) {
        draw(node, row);
      }
      drawn.set(story.id, { node, row });
    }
  };
}

/**
 * @param {Draft} draft
 * @param {number} id
 */
export function storyById({ stories }, id) {
  const story = stories.find((candidate) => candidate.id === id);
  if (story) return story;
  throw new RangeError(`There is no story with the id ${id}.`);
}
