// Fetches the readings that a chart draws.
import { call } from "./api.js";
import { ifValid } from "./time_range.js";

/**
 * @typedef {object} Reading
 * @property {string} time
 * @property {number} [auc]
 * @property {number} lower
 * @property {number} upper
 * @property {number} floor
 * @property {string} [floor_taken_time]
 * @property {{figure: string, limit: number, is_ceiling: boolean, recent_value?: number}[]} limits
 * @property {{challenger: string, lead: number}[]} leads
 * @property {boolean} alarm
 * @property {boolean} acknowledged
 * @property {boolean} warning
 * @property {object} [score_shift]
 * @property {number} [recent_auc]
 * @property {string} [recent_end]
 * @property {boolean} window_final
 * @property {boolean} window_waiting
 * @property {number} window_positive_count
 * @property {number} window_negative_count
 * @property {string} window_start
 * @property {number} [window_auc]
 * @property {number} [window_lower]
 * @property {number} [window_upper]
 * @property {boolean} window_selective
 * @property {number} [window_auc_at_least]
 * @property {number} [window_auc_at_most]
 */

/**
 * @typedef {object} Readings
 * @property {Reading[]} readings newest first
 * @property {import("./view.js").Table} table the same in words, row for row
 * @property {string} next_page_token not empty if the range has earlier ones
 * @property {string} waiting_note
 * @property {{window_end: string, restart: boolean, sentence: string}[]} acknowledgements
 * @property {string} [remark] why these are not the windows of the range, if they are not
 */

/** @typedef {import("./monitors.js").Monitor} Monitor */
/** @typedef {import("./time_range.js").TimeRange} TimeRange */

/** The longest page that the server also puts into words. */
const MOST_READINGS = 1000;

/** How many windows to show beside one that the range had to be moved to. */
const NEIGHBOURS = 100;

/** Readings are fetched again only when their monitor has changed. */
const cache = { version: "", byQuery: /** @type {Map<string, Readings>} */ (new Map()) };

/**
 * @param {Monitor} monitor
 * @param {string} track a segment or a version. Empty for all rows.
 * @param {TimeRange} range
 * @returns {Promise<Readings>}
 */
async function fetchRange(monitor, track, { start, end }) {
  const query = new URLSearchParams({ newest_first: "true", page_size: String(MOST_READINGS) });
  if (track) query.set("segment", track);
  if (start !== undefined) query.set("start_time", new Date(start).toISOString());
  if (end !== undefined) query.set("end_time", new Date(end).toISOString());
  const version = JSON.stringify(monitor);
  if (version !== cache.version) Object.assign(cache, { version, byQuery: new Map() });
  const { byQuery } = cache;
  const page = byQuery.get(String(query)) ?? (await call(`v1/${monitor.name}/readings?${query}`));
  byQuery.set(String(query), page);
  return page;
}

/**
 * @param {Monitor} monitor
 * @param {TimeRange} range
 * @returns {Promise<Readings>} where labels come weeks late, it reaches back to them
 */
async function withLabels(monitor, range) {
  const page = await fetchRange(monitor, "", range);
  const labelled = Date.parse(monitor.overall.recent_end ?? "");
  const allWait = page.readings.every((reading) => Date.parse(reading.window_start) > labelled);
  if (!allWait || !page.next_page_token || (range.start ?? range.end) !== undefined) return page;
  const earlier = await fetchRange(monitor, "", { end: labelled + marginOf(monitor) });
  return { ...earlier, remark: "Later windows still wait for their labels, and are left out." };
}

/** @type {(monitor: Monitor) => number} */
export const windowMsOf = ({ settings }) => 1000 * parseFloat(settings.window);

/** @type {(monitor: Monitor) => number} in milliseconds */
const marginOf = (monitor) => NEIGHBOURS * windowMsOf(monitor);

/**
 * @param {Monitor} monitor
 * @param {TimeRange} range
 * @param {number} [pinned] the start of a window to include, although the range has moved on
 * @returns {Promise<Readings>} of all rows
 */
export async function overallReadings(monitor, range, pinned) {
  const page = await withLabels(monitor, range);
  /** @type {(page: Readings) => boolean} */
  const hasPin = ({ readings }) =>
    readings.some((each) => Date.parse(each.window_start) === pinned);
  if (pinned === undefined || hasPin(page)) return page;
  const margin = marginOf(monitor);
  const nearby = { start: ifValid(pinned - margin), end: ifValid(pinned + margin) };
  const around = await fetchRange(monitor, "", nearby);
  const remark = "The pinned window is outside the range, so these are the windows around it.";
  return hasPin(around) ? { ...around, remark } : page;
}

/**
 * @param {Monitor} monitor
 * @param {string} track a segment or a version
 * @param {Readings} overall
 * @returns {Promise<Readings>} of the same windows, as far as it has rows in them
 */
export async function trackReadings(monitor, track, overall) {
  const starts = overall.readings.map((each) => Date.parse(each.window_start));
  if (starts.length === 0) return overall;
  return fetchRange(monitor, track, { start: starts[starts.length - 1], end: starts[0] });
}
