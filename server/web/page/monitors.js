// The overview of all monitors.
import { listPages } from "./api.js";
import { element } from "./dom.js";
import { idOf } from "./format.js";
import { listingScreen } from "./listing.js";

/** @typedef {import("./readings.js").Reading} Reading */

/**
 * @typedef {import("./view.js").Resource & {
 *   state: string,
 *   states: string[],
 *   overall: Reading,
 *   segments: Reading[],
 *   versions: Reading[],
 *   settings: {warning_level?: number},
 * }} Monitor
 */

/** @typedef {{name: string, reason: string}} SetAside a monitor that the server cannot watch */
/** @typedef {{watched: Monitor[], setAside: SetAside[]}} Monitors */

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

/** @type {(monitor: Monitor) => number} */
const rankOf = (monitor) =>
  hasUnacknowledgedAlarm(monitor)
    ? -1
    : BY_URGENCY.indexOf(monitor.state.replace("MONITOR_STATE_", ""));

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
  /** @type {(kind: string, readings: Reading[]) => string[]} */
  const inAlarm = (kind, readings) => {
    const names = readings.filter(hasFired).map(({ segment, version }) => segment || version);
    return names.length > 0 ? [`${kind} in alarm: ${names.join(", ")}`] : [];
  };
  const lists = inAlarm("Segments", monitor.segments).concat(inAlarm("Versions", monitor.versions));
  const remark = lists.length > 0 && element("p.note", lists.join(". "));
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
