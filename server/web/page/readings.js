// Fetches the readings that a chart draws.
import { call } from "./api.js";

/**
 * @typedef {object} Reading
 * @property {string} time
 * @property {string} segment
 * @property {string} version
 * @property {number} [auc]
 * @property {number} lower
 * @property {number} upper
 * @property {number} floor
 * @property {boolean} alarm
 * @property {boolean} acknowledged
 * @property {boolean} warning
 * @property {boolean} suspected_fall
 * @property {boolean} selective_labels
 * @property {object} [score_shift]
 * @property {number} [recent_auc]
 * @property {string} [recent_end]
 * @property {boolean} window_final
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
 * @property {boolean} [laterOnesWait] whether newer windows, with no labels yet, were left out
 */

/** @typedef {import("./monitors.js").Monitor} Monitor */
/** @typedef {import("./time_range.js").TimeRange} TimeRange */

/** The longest page that the server also puts into words. */
const MOST_READINGS = 1000;

/** Readings are fetched again only when their monitor or the range has changed. */
const cache = { version: "", bySegment: /** @type {Map<string, Readings>} */ (new Map()) };

/**
 * @param {string} name
 * @param {string} segment
 * @param {TimeRange} range
 * @returns {Promise<Readings>}
 */
function fetchRange(name, segment, { start, end }) {
  const query = new URLSearchParams({ newest_first: "true", page_size: String(MOST_READINGS) });
  if (segment) query.set("segment", segment);
  if (start !== undefined) query.set("start_time", new Date(start).toISOString());
  if (end !== undefined) query.set("end_time", new Date(end).toISOString());
  return call(`v1/${name}/readings?${query}`);
}

/**
 * @param {string} name
 * @param {Reading} latest of the segment or the version
 * @param {TimeRange} range
 * @returns {Promise<Readings>}
 */
async function fetchReadings(name, { recent_end, ...latest }, range) {
  const segment = latest.segment || latest.version;
  const page = await fetchRange(name, segment, range);
  // Where labels come weeks late, the newest windows have nothing to show.
  const end = Date.parse(recent_end ?? "");
  const allWait = page.readings.every((reading) => Date.parse(reading.window_start) > end);
  if (!allWait || !page.next_page_token || (range.start ?? range.end) !== undefined) return page;
  return { ...(await fetchRange(name, segment, { end })), laterOnesWait: true };
}

/**
 * @param {Monitor} monitor
 * @param {Reading} latest of all rows, of a segment or of a version
 * @param {TimeRange} range
 * @returns {Promise<Readings>}
 */
export async function readingsOf(monitor, latest, range) {
  const version = JSON.stringify([monitor, range]);
  if (version !== cache.version) Object.assign(cache, { version, bySegment: new Map() });
  const { bySegment } = cache;
  const key = latest.segment || latest.version;
  const readings = bySegment.get(key) ?? (await fetchReadings(monitor.name, latest, range));
  bySegment.set(key, readings);
  return readings;
}
