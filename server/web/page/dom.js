// Text only ever enters the page as text nodes, so nothing that a user named can become markup.

/** @typedef {Node | string} Child */

/**
 * @param {string} tag with an optional class, as in "p.note"
 * @param {...Child} children
 * @returns {HTMLElement}
 */
export function element(tag, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name);
  node.classList.add(...classes);
  node.append(...children);
  return node;
}

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} heading
 * @param {...Child} children
 * @returns {HTMLElement}
 */
export function folded(heading, ...children) {
  return element("details", element("summary", heading), ...children);
}

/**
 * @param {string[]} items
 * @returns {HTMLElement}
 */
export function bullets(items) {
  return element("ul", ...items.map((item) => element("li", item)));
}

/**
 * Replaces the cards of a list, and keeps open what the reader had opened.
 * @param {HTMLElement} list
 * @param {HTMLElement[]} cards each with a data-name
 */
export function showCards(list, cards) {
  /** @type {(details: HTMLDetailsElement) => string} */
  const keyOf = (details) =>
    `${details.parentElement?.dataset.name} ${details.firstChild?.textContent}`;
  const open = new Set([...list.querySelectorAll("details")].filter((d) => d.open).map(keyOf));
  const next = element("div", ...cards);
  next.querySelectorAll("details").forEach((details) => (details.open = open.has(keyOf(details))));
  if (next.innerHTML !== list.innerHTML) list.replaceChildren(...cards);
}
