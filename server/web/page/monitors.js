// The overview of all monitors.
import { listPages } from "./api.js";
import { element } from "./dom.js";
import { idOf } from "./format.js";
import { listingScreen } from "./listing.js";
import { badgeView } from "./view.js";

/** @typedef {import("./readings.js").Reading} Reading */

/** @typedef {{name: string, title: string, badge: string, tone: string, text: string}} Remark */

/**
 * @typedef {object} Settings
 * @property {string} window in seconds, such as "3600s"
 * @property {string} silence likewise
 * @property {boolean} floor_from_stream
 * @property {number} [warning_level]
 * @property {string[]} challengers
 */

/**
 * @typedef {import("./view.js").Resource & {
 *   state: string,
 *   states: string[],
 *   overall: Reading,
 *   segments: Reading[],
 *   versions: Reading[],
 *   settings: Settings,
 *   outline: {states: string[], figures: string[], challengers: Remark[], tracks: Remark[]},
 *   notes: string[],
 * }} Monitor
 */

/** @typedef {{name: string, reason: string}} SetAside a monitor that the server cannot watch */
/** @typedef {{watched: Monitor[], setAside: SetAside[]}} Monitors */

const MOST_LISTED_TRACKS = 3;

const BY_URGENCY = [
  "ALARM",
  "SUSPECTED_FALL",
  "SCORE_SHIFT",
  "SELECTIVE_LABELS",
  "WARNING",
  "STALE_LABELS",
  "NO_RECENT_ROWS",
  "TOO_LITTLE_DATA",
  "OK",
];

/** @returns {Promise<Monitors>} */
export async function fetchMonitors() {
  const pages = await listPages("monitors");
  return { watched: pages.flatMap((page) => page.monitors), setAside: pages[0].set_aside };
}

/** @type {(reading: Reading) => boolean} whether it has an alarm or a shift of its scores */
export const hasFired = ({ alarm, score_shift }) => alarm || score_shift !== undefined;

/** @type {(monitor: Monitor) => Reading[]} of all rows, of each segment and of each version */
export const tracksOf = ({ overall, segments, versions }) => [overall, ...segments, ...versions];

/**
 * @param {Monitors} monitors
 * @returns {number} how many are in alarm, have shifted or are not watched
 */
export function urgentCount({ watched, setAside }) {
  return watched.filter((monitor) => tracksOf(monitor).some(hasFired)).length + setAside.length;
}

/**
 * @param {Monitor} monitor
 * @returns {boolean}
 */
export function hasUnacknowledgedAlarm(monitor) {
  return tracksOf(monitor).some((reading) => hasFired(reading) && !reading.acknowledged);
}

/** @type {(monitor: Monitor) => Remark[]} its segments and versions that are in trouble */
const troublesOf = ({ outline }) => outline.tracks.filter(({ badge }) => badge);

/**
 * @param {Monitor} monitor
 * @returns {number} lower for a more urgent one
 */
function rankOf(monitor) {
  if (hasUnacknowledgedAlarm(monitor)) return -1;
  const rank = BY_URGENCY.indexOf(monitor.state.replace("MONITOR_STATE_", ""));
  // A segment that has stopped changes no state.
  return troublesOf(monitor).length > 0
    ? Math.min(rank, BY_URGENCY.indexOf("NO_RECENT_ROWS"))
    : rank;
}

/**
 * @param {SetAside} monitor
 * @returns {HTMLElement}
 */
export function setAsideView({ name, reason }) {
  const fault = element("strong", `${idOf(name)} is not being watched, so it can raise no alarm: `);
  return element("p.problem", { "data-key": name }, fault, reason);
}

/**
 * @param {Monitor} monitor
 * @returns {import("./listing.js").Entry}
 */
function entryOf(monitor) {
  const troubles = troublesOf(monitor);
  const items = troubles
    .slice(0, MOST_LISTED_TRACKS)
    .map((each) => element("li", `${each.title} `, badgeView(each), ` ${each.text}`));
  const others = troubles.length - items.length;
  const remark =
    items.length > 0 &&
    element("ul.troubles", ...items, others > 0 && element("li", `And ${others} more.`));
  return { resource: monitor, remark };
}

/**
 * @param {Monitors} monitors
 * @returns {import("./dom.js").Child[]}
 */
export function monitorsScreen({ watched, setAside }) {
  const entries = [...watched].sort((a, b) => rankOf(a) - rankOf(b)).map(entryOf);
  const faults = setAside.map(setAsideView);
  if (entries.length === 0 && faults.length > 0) return [element("h1", "Monitors"), ...faults];
  return [...faults, ...listingScreen("Monitors", entries, "rankbound monitor create")];
}
