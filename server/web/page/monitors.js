import { call, listAll } from "./api.js";
import { bandChart } from "./chart.js";
import { bullets, element, folded, roundedDown, roundedUp, table, withCommas } from "./dom.js";

/** @typedef {import("./chart.js").Reading} Reading */

/**
 * @typedef {object} Monitor
 * @property {string} name
 * @property {string} summary
 * @property {Reading} overall
 * @property {Reading[]} segments
 * @property {string} alarm_promise
 * @property {string[]} alarm_assumptions
 * @property {number} pending_count
 * @property {number} late_count
 * @property {number} conflict_count
 */

const LEGEND =
  "Blue: all rows so far, with the band that holds at all times if the AUC is constant. " +
  "Dots: each window, with its own interval. Dashed: the floor. Red: the alarm is on.";

/**
 * @param {Reading[]} readings
 * @returns {HTMLElement}
 */
function alarmBadge(readings) {
  const fired = readings.filter((reading) => reading.alarm);
  if (fired.length === 0) return element("span.badge", "no alarm");
  const seen = fired.every((reading) => reading.acknowledged);
  return element("span.badge.alarm", seen ? "alarm, acknowledged" : "alarm");
}

/**
 * @param {Reading[]} readings
 * @returns {HTMLElement}
 */
function totals(readings) {
  const rows = readings.map((reading) => [
    reading.segment || "all",
    reading.auc?.toFixed(3) ?? "undefined",
    `${roundedDown(reading.lower)} to ${roundedUp(reading.upper)}`,
    withCommas(reading.positive_count),
    withCommas(reading.negative_count),
    reading.labelled_share === undefined ? "" : `${(100 * reading.labelled_share).toFixed(1)}%`,
    alarmBadge([reading]),
  ]);
  return table(["Rows", "AUC so far", "Interval", "Positives", "Negatives", "Labelled", ""], rows);
}

/**
 * @param {Monitor} monitor
 * @returns {Promise<HTMLElement>}
 */
async function monitorCard(monitor) {
  const { readings } = await call(`v1/${monitor.name}/readings?newest_first&page_size=200`);
  const all = [monitor.overall, ...monitor.segments];
  const card = element(
    "article.card",
    element("div.title", element("h3", monitor.name), alarmBadge(all)),
    element("p", monitor.summary),
    ...(readings.length > 0 ? [bandChart(readings.reverse()), element("p.note", LEGEND)] : []),
    totals(all),
    element(
      "p.note",
      `${withCommas(monitor.pending_count)} rows wait; ${withCommas(monitor.late_count)} came ` +
        `late; ${withCommas(monitor.conflict_count)} were in conflict.`,
    ),
    folded(
      "What the alarm promises",
      element("p", `${monitor.alarm_promise} That assumes:`),
      bullets(monitor.alarm_assumptions),
    ),
  );
  card.dataset.name = monitor.name;
  return card;
}

/** @returns {Promise<HTMLElement[]>} */
export async function monitorCards() {
  /** @type {Monitor[]} */
  const monitors = await listAll("monitors");
  if (monitors.length > 0) return Promise.all(monitors.map(monitorCard));
  return [element("p.note", "None yet. Start one with ", element("code", "rankbound monitor create"))];
}
