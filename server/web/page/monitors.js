import { call, listAll } from "./api.js";
import { bandChart } from "./chart.js";
import { element } from "./dom.js";
import { cardOf } from "./view.js";

/** @typedef {import("./view.js").Resource} Monitor */

const LEGEND =
  "Blue: all rows so far, with the band that holds at all times if the AUC is constant. " +
  "Dots: each window, with its own interval. Dashed: the floor. Red: the alarm is on.";

/**
 * @param {Monitor} monitor
 * @returns {Promise<HTMLElement>}
 */
async function monitorCard(monitor) {
  const { readings } = await call(`v1/${monitor.name}/readings?newest_first&page_size=200`);
  if (readings.length === 0) return cardOf(monitor);
  return cardOf(monitor, bandChart(readings.reverse()), element("p.note", LEGEND));
}

/** @returns {Promise<HTMLElement[]>} */
export async function monitorCards() {
  /** @type {Monitor[]} */
  const monitors = await listAll("monitors");
  if (monitors.length > 0) return Promise.all(monitors.map(monitorCard));
  return [element("p.note", "None yet. Start one with ", element("code", "rankbound monitor create"))];
}
