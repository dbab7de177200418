// Shows what the server wrote. The page rounds no number and words no result itself.
import { element, folded } from "./dom.js";
import { idOf, timeText } from "./format.js";
import { adviceView } from "./notice.js";

/** @typedef {import("./dom.js").Child} Child */
/** @typedef {{cells: Child[], tone: string, key?: string, remark?: Child}} Row */
/** @typedef {{headings: string[], rows: Row[]}} Table */
/** @typedef {{heading: string, table?: Table, text: string, items: string[]}} Section */
/** @typedef {{badge: string, tone: string, overview: Table, sections: Section[]}} View */

/**
 * @typedef {object} Resource a monitor, a model or a run
 * @property {string} name
 * @property {string} summary
 * @property {string} create_time
 * @property {View} view
 */

/** Text up to this length may be a number with its range, and is never broken over lines. */
const LONGEST_FIGURE = 24;

/** @type {(tone: string) => string} */
const classOf = (tone) => tone.replace("TONE_", "").toLowerCase();

/**
 * @param {{badge: string, tone: string}} view
 * @returns {HTMLElement}
 */
export function badgeView({ badge, tone }) {
  return element(`span.badge.${classOf(tone)}`, badge);
}

/**
 * On a phone, each row of a wide table becomes a block whose cells show their own headings.
 * @param {Table} table
 * @returns {HTMLElement}
 */
export function tableView({ headings, rows }) {
  /** @type {(cell: Child, column: number) => HTMLElement} */
  const cellView = (cell, column) => {
    const short = typeof cell === "string" && cell.length <= LONGEST_FIGURE;
    const traits = {
      "data-key": column,
      "data-heading": headings[column],
      class: short && "short",
    };
    return headings.length || column ? element("td", traits, cell) : element("th", cell);
  };
  /** @type {(row: Row) => Child[]} */
  const rowViews = ({ cells, tone, remark, key = String(cells[0]) }) => [
    element(`tr.${classOf(tone)}`, { "data-key": key }, ...cells.map(cellView)),
    remark &&
      element(
        `tr.remark.${classOf(tone)}`,
        { "data-key": `remark on ${key}` },
        element("td", { colspan: cells.length }, remark),
      ),
  ];
  const head = element("tr", ...headings.map((heading) => element("th", heading)));
  return element(
    headings.length > 3 ? "div.table.wide" : "div.table",
    element(
      "table",
      headings.length > 0 && element("thead", head),
      element("tbody", ...rows.flatMap(rowViews)),
    ),
  );
}

/**
 * @param {Section} section
 * @param {boolean} [open] at first
 * @returns {HTMLElement}
 */
export function sectionView({ heading, table, text, items }, open = false) {
  const parts = [
    table?.rows.length ? tableView(table) : undefined,
    text && element("p", ...adviceView(text)),
    items.length > 0 && element("ul", ...items.map((item) => element("li", ...adviceView(item)))),
  ];
  return heading ? folded(heading, { open }, ...parts) : element("div", ...parts);
}

/**
 * The top of a resource's own screen.
 * @param {Resource} resource
 * @param {...Child} children to follow its summary
 * @returns {HTMLElement}
 */
export function headView({ name, summary, create_time, view }, ...children) {
  return element(
    `section.card.${classOf(view.tone)}`,
    element("div.title", element("h1", idOf(name)), badgeView(view)),
    element("p.note", `Created ${timeText(create_time)} UTC`),
    summary && element("p.summary", ...adviceView(summary)),
    ...children,
  );
}

/**
 * @param {string} name of a resource that does not exist
 * @returns {Child[]}
 */
export function missingScreen(name) {
  const list = element("a", { href: `#${name.split("/")[0]}` }, "See the list.");
  return [element("h1", "Not found"), element("p", `This server has no ${name}. `, list)];
}
