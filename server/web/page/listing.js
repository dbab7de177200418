// A list of monitors, models or runs, with a filter.
import { element } from "./dom.js";
import { idOf } from "./format.js";
import { patch } from "./patch.js";
import { badgeView, tableView } from "./view.js";

/** @typedef {import("./dom.js").Child} Child */

/**
 * @typedef {object} Entry
 * @property {import("./view.js").Resource} resource
 * @property {Child} [remark] to go under its row
 * @property {Record<string, Child>} [facts] by heading, to follow those that the server lists
 */

/** @type {Map<string, string>} what the reader has typed, by the list's title */
const filters = new Map();

/**
 * @param {Entry} entry
 * @returns {Record<string, Child>} by heading
 */
function cellsOf({ resource: { name, view }, facts }) {
  const { headings, rows } = view.overview;
  const link = element("a", { href: `#${name}` }, idOf(name));
  // The badge takes the place of the server's column that says the same.
  const listed = headings
    .map((heading, column) => [heading, String(rows[0].cells[column])])
    .filter(([, cell]) => cell.toLowerCase() !== view.badge.toLowerCase());
  return { Name: link, State: badgeView(view), ...Object.fromEntries(listed), ...facts };
}

/**
 * @param {Child[]} shown
 * @param {string} filter
 * @returns {boolean} whether each of its words is among what is shown. "alarm" is not "no alarm".
 */
function isMatch(shown, filter) {
  const texts = shown.map((each) => (each instanceof Node ? each.textContent : each || ""));
  const all = texts.join("\n").toLowerCase();
  const words = filter.toLowerCase().match(/no \S+|\S+/g) ?? [];
  return words.every((word) =>
    (word.startsWith("no") ? all : all.replaceAll("no alarm", "")).includes(word),
  );
}

/**
 * @param {Entry[]} entries
 * @param {string} filter
 * @returns {Child[]}
 */
function matchesView(entries, filter) {
  const byHeading = entries.map(cellsOf);
  const headings = [...new Set(byHeading.flatMap(Object.keys))];
  const matches = entries
    .map(({ resource: { name, view }, remark }, place) => {
      const cells = headings.map((heading) => byHeading[place][heading]);
      return { key: name, tone: view.tone, cells, remark };
    })
    .filter(({ cells, remark }) => isMatch([...cells, remark], filter));
  const count = `The filter shows ${matches.length} of ${entries.length}.`;
  return [
    matches.length < entries.length && element("p.note", { role: "status" }, count),
    matches.length > 0 && tableView({ headings, rows: matches }),
  ];
}

/**
 * @param {string} title
 * @param {Entry[]} entries
 * @param {string} command that makes the first one
 * @returns {Child[]}
 */
export function listingScreen(title, entries, command) {
  if (entries.length === 0) {
    const advice = element(
      "p",
      "There are none yet. Make one with ",
      element("code", command),
      ".",
    );
    return [element("div.title", element("h1", title)), advice];
  }
  const filter = filters.get(title) ?? "";
  const input = element("input", {
    type: "search",
    value: filter,
    placeholder: "Filter",
    "aria-label": "Filter",
    oninput: ({ target }) => {
      filters.set(title, target.value);
      patch(
        /** @type {Element} */ (document.querySelector(".listing")),
        matchesView(entries, target.value),
      );
    },
  });
  return [
    element("div.title", element("h1", title), input),
    element("section.listing.card", ...matchesView(entries, filter)),
  ];
}
