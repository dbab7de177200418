// Brings what is shown up to date by changing only what differs. Nodes that stay keep the reader's
// place, focus and selection, what they typed and what they unfolded.
import { element } from "./dom.js";

const HANDLERS = /** @type {const} */ ([
  "onclick",
  "onchange",
  "oninput",
  "onkeydown",
  "onpointerleave",
  "onpointermove",
  "ontoggle",
]);

/**
 * Siblings are matched by their data-key, or else by their tag, class and order.
 * @param {Node} parent
 * @returns {Map<string, ChildNode>}
 */
function childrenByKey(parent) {
  const counts = new Map();
  const children = new Map();
  for (const node of parent.childNodes) {
    const key = node instanceof Element && (node.getAttribute("data-key") ?? node.classList[0]);
    const kind = `${node.nodeName} ${key}`;
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
    children.set(`${kind} ${counts.get(kind)}`, node);
  }
  return children;
}

/**
 * Replaces only the words that differ, so that a selection elsewhere in the text stays.
 * @param {Text} node
 * @param {string} text
 */
function patchText(node, text) {
  const [before, after] = [node.data.split(/(?= )/), text.split(/(?= )/)];
  let offset = 0;
  for (let index = 0; index < Math.max(before.length, after.length); ++index) {
    const [was, is] = [before[index] ?? "", after[index] ?? ""];
    if (was !== is) node.replaceData(offset, was.length, is);
    offset += is.length;
  }
}

/**
 * @param {HTMLElement} shown
 * @param {HTMLElement} wanted
 */
function patchElement(shown, wanted) {
  for (const name of new Set([...shown.getAttributeNames(), ...wanted.getAttributeNames()])) {
    const value = wanted.getAttribute(name);
    if (name === "open" || value === shown.getAttribute(name)) continue;
    if (value === null) shown.removeAttribute(name);
    else shown.setAttribute(name, value);
    // Once typed in, a field no longer follows its attribute by itself.
    if (name === "value" && shown !== document.activeElement) Object.assign(shown, { value });
  }
  for (const name of HANDLERS) {
    if (shown[name] !== wanted[name]) Object.assign(shown, { [name]: wanted[name] });
  }
  patchChildren(shown, wanted);
}

/** @type {(node: Node) => boolean} */
const holdsReader = (node) =>
  node.contains(document.activeElement) || node.contains(getSelection()?.anchorNode ?? null);

/**
 * @param {Element} shown
 * @param {Element} wanted
 */
function patchChildren(shown, wanted) {
  const [before, after] = [childrenByKey(shown), childrenByKey(wanted)];
  for (const [key, node] of before) if (!after.has(key)) node.remove();
  /** @type {ChildNode | undefined} */
  let previous;
  const next = () => (previous ? previous.nextSibling : shown.firstChild);
  for (const [key, fresh] of after) {
    const node = before.get(key) ?? fresh;
    if (node !== next() && node.parentNode === shown && holdsReader(node)) {
      // A move would drop the focus and the selection, so the nodes ahead of it make way instead.
      while (node !== next()) next()?.remove();
    }
    if (node !== next()) shown.insertBefore(node, next());
    previous = node;
    if (node === fresh) continue;
    if (node instanceof Text) {
      if (node.data !== fresh.nodeValue) patchText(node, fresh.nodeValue ?? "");
    } else {
      patchElement(/** @type {HTMLElement} */ (node), /** @type {HTMLElement} */ (fresh));
    }
  }
}

/**
 * @param {Element} parent
 * @param {import("./dom.js").Child[]} children what it should hold
 */
export function patch(parent, children) {
  patchChildren(parent, element("div", ...children));
}

/**
 * The same, and scrolls so that what is in the middle of the screen stays there. At the top of the
 * page it does not, so that a new alarm comes into view.
 * @param {Element} parent
 * @param {import("./dom.js").Child[]} children
 */
export function patchInPlace(parent, children) {
  const middle = document.elementFromPoint(innerWidth / 2, innerHeight / 2);
  const anchor = scrollY > 0 ? middle?.closest("tr, figure, p, li") : undefined;
  const top = anchor?.getBoundingClientRect().top ?? 0;
  patch(parent, children);
  const shift = anchor?.isConnected ? anchor.getBoundingClientRect().top - top : 0;
  // A row that is sorted to a far place is not followed.
  if (shift !== 0 && Math.abs(shift) < innerHeight / 2) scrollBy(0, shift);
}
