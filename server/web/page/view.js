// Shows what the server wrote. The page rounds no number and words no result itself.
import { bullets, element, folded } from "./dom.js";

/**
 * @typedef {object} TextTable
 * @property {string[]} headings
 * @property {{cells: string[], tone: string}[]} rows
 */

/**
 * @typedef {object} Section
 * @property {string} heading
 * @property {TextTable} [table]
 * @property {string} text
 * @property {string[]} items
 */

/**
 * @typedef {object} Resource a model or a monitor
 * @property {string} name
 * @property {string} summary
 * @property {{badge: string, tone: string, sections: Section[]}} view
 */

/** @type {(tone: string) => string} */
const classOf = (tone) => tone.replace("TONE_", "").toLowerCase();

/**
 * @param {TextTable} table
 * @returns {HTMLElement}
 */
function tableView({ headings, rows }) {
  /** @type {(cell: string, column: number) => HTMLElement} */
  const cellView = (cell, column) => element(headings.length || column ? "td" : "th", cell);
  return element(
    "table",
    headings.length ? element("tr", ...headings.map((heading) => element("th", heading))) : "",
    ...rows.map(({ cells, tone }) => element(`tr.${classOf(tone)}`, ...cells.map(cellView))),
  );
}

/**
 * @param {Section} section
 * @returns {HTMLElement}
 */
function sectionView({ heading, table, text, items }) {
  const parts = [
    table ? tableView(table) : "",
    text ? element("p", text) : "",
    items.length ? bullets(items) : "",
  ];
  return heading ? folded(heading, ...parts) : element("div", ...parts);
}

/**
 * @param {Resource} resource
 * @param {...Element} figures to go between the summary and the sections
 * @returns {HTMLElement}
 */
export function cardOf({ name, summary, view }, ...figures) {
  const badge = element(`span.badge.${classOf(view.tone)}`, view.badge);
  const card = element(
    "article.card",
    element("div.title", element("h3", name), badge),
    element("p", summary),
    ...figures,
    ...view.sections.map(sectionView),
  );
  card.dataset.name = name;
  return card;
}
