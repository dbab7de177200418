import { call, listAll } from "./api.js";
import { bandChart } from "./chart.js";
import { element } from "./dom.js";
import { cardOf } from "./view.js";

/** @typedef {import("./view.js").Resource & {overall: {recent_end?: string}}} Monitor */
/** @typedef {import("./chart.js").Reading} Reading */

const LEGEND =
  "Orange: the recent AUC. Blue: the mean of all windows so far, with its band. " +
  "Dots: each window, with its own interval; a hollow one is provisional. " +
  "Dashed: the floor. Red: the alarm is on.";

/**
 * The latest readings, oldest first. Where labels come weeks late, the newest have nothing to show.
 * @param {Monitor} monitor
 * @returns {Promise<Reading[]>}
 */
async function readingsToDraw({ name, overall }) {
  const path = `v1/${name}/readings?newest_first&page_size=200`;
  /** @type {{readings: Reading[]}} */
  let page = await call(path);
  const reached = Date.parse(overall.recent_end ?? "");
  if (page.readings.every((reading) => Date.parse(reading.window_start) > reached)) {
    page = overall.recent_end ? await call(`${path}&end_time=${overall.recent_end}`) : page;
  }
  return page.readings.reverse();
}

/**
 * @param {Monitor} monitor
 * @returns {Promise<HTMLElement>}
 */
async function monitorCard(monitor) {
  const readings = await readingsToDraw(monitor);
  if (readings.length === 0) return cardOf(monitor);
  return cardOf(monitor, bandChart(readings), element("p.note", LEGEND));
}

/** @returns {Promise<HTMLElement[]>} */
export async function monitorCards() {
  /** @type {Monitor[]} */
  const monitors = await listAll("monitors");
  if (monitors.length > 0) return Promise.all(monitors.map(monitorCard));
  return [element("p.note", "None yet. Start one with ", element("code", "rankbound monitor create"))];
}
