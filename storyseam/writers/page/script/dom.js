// Users' text enters the page only as text nodes and attribute values, never as markup.

/**
 * The element that a selector names, which the page is known to have.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} scope
 */
export function find(selector, type, scope = document) {
  const found = scope.querySelector(selector);
  if (found instanceof type) return found;
  throw new TypeError(`The page has no ${type.name} at ${selector}.`);
}

/** @param {string} id */
export const byId = (id) => find(`#${id}`, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function element(tag, className = "", ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

/** @param {string} id */
export function fromTemplate(id) {
  const { content } = find(`#${id}`, HTMLTemplateElement);
  return find("*", HTMLElement, document.importNode(content, true));
}

/**
 * Text that is already right is left alone, along with any caret or selection in it.
 * @param {Node} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * Unlike `disabled`, this lets a button keep the focus.
 * @param {Element} button
 * @param {boolean} enabled
 */
export function setEnabled(button, enabled) {
  button.ariaDisabled = String(!enabled);
}

/** @param {EventTarget | null} target */
export const takesText = (target) =>
  target instanceof HTMLElement &&
  (target.isContentEditable || target.matches("textarea, input[type=text]"));
