// The screen of one monitor.
import { alarmActions } from "./alarm.js";
import { chartView, legendView } from "./chart.js";
import { button, element } from "./dom.js";
import { counted, timeText } from "./format.js";
import { hasFired, setAsideView } from "./monitors.js";
import { readingsOf } from "./readings.js";
import { requestRefresh } from "./refresh.js";
import { rangeOf, rangePicker, showRange } from "./time_range.js";
import { badgeView, headView, missingScreen, sectionView, tableView } from "./view.js";

/** @typedef {import("./dom.js").Child} Child */
/** @typedef {import("./monitors.js").Monitor} Monitor */
/** @typedef {import("./readings.js").Reading} Reading */
/** @typedef {import("./time_range.js").TimeRange} TimeRange */

const SEGMENTS_OPEN_AT_FIRST = 3;

/** @type {Map<string, boolean>} whether each fold is open, by its key */
const folds = new Map();

/**
 * A fold whose content is fetched and drawn only while it is open.
 * @param {{key: string, openAtFirst: boolean}} fold
 * @param {Child[]} heading
 * @param {() => Promise<Child[]>} content
 * @returns {Promise<HTMLElement>}
 */
async function lazyFold({ key, openAtFirst }, heading, content) {
  const open = folds.get(key) ?? openAtFirst;
  /** @type {(event: {target: HTMLDetailsElement}) => void} */
  const ontoggle = ({ target }) => {
    // A fresh copy that was only compared with the page toggles too.
    if (!target.isConnected) return;
    folds.set(key, target.open);
    if (target.open && !open) requestRefresh();
  };
  const parts = open ? await content() : [];
  return element(
    "details",
    { "data-key": key, open, ontoggle },
    element("summary", ...heading),
    ...parts,
  );
}

/**
 * @param {import("./readings.js").Readings} page
 * @param {TimeRange} range
 * @returns {Child[]} what the chart leaves out, if anything
 */
function omissions({ readings, next_page_token, laterOnesWait }, range) {
  const end = Date.parse(readings[readings.length - 1].window_start) - 1000;
  const earlier = button("Show earlier windows", () => showRange({ ...range, end }));
  const shown = `This chart shows ${counted(readings.length, "window")}, and there are earlier ones. `;
  return [
    laterOnesWait &&
      element("p.note", "Later windows still wait for their labels, and are left out."),
    next_page_token && element("p.warning", shown, earlier),
  ];
}

/**
 * The chart and the table of all rows, of one segment or of one version.
 * @param {Monitor} monitor
 * @param {Reading} latest
 * @param {TimeRange} range
 * @returns {Promise<Child[]>}
 */
async function trackView(monitor, latest, range) {
  const page = await readingsOf(monitor, latest, range);
  if (page.readings.length === 0) return [element("p.note", "No window in this range has rows.")];
  const key = `${monitor.name}/${latest.segment}/${latest.version}`;
  const heading = [`Table of ${counted(page.readings.length, "window")}`];
  return [
    ...omissions(page, range),
    chartView(key, page, monitor.settings.warning_level),
    await lazyFold({ key: `table of ${key}`, openAtFirst: false }, heading, async () => [
      tableView(page.table),
    ]),
  ];
}

/**
 * @param {Reading} reading
 * @returns {string} the most urgent thing that is wrong with its rows, if anything
 */
function troubleOf({ alarm, score_shift, suspected_fall, warning, selective_labels }) {
  if (alarm) return "alarm";
  if (score_shift) return "score shift";
  if (suspected_fall) return "suspected fall";
  if (selective_labels) return "selective labels";
  return warning ? "warning" : "";
}

/**
 * @param {Monitor} monitor
 * @param {TimeRange} range
 * @returns {Promise<HTMLElement[]>} of the segments and the versions, with those in alarm first
 */
function segmentViews(monitor, range) {
  /** @type {(reading: Reading) => number} */
  const urgency = (reading) => (hasFired(reading) ? 2 : Number(troubleOf(reading) !== ""));
  const views = [...monitor.segments, ...monitor.versions]
    .sort((a, b) => urgency(b) - urgency(a))
    .map((latest, place) => {
      const title = latest.version ? `Version ${latest.version} ` : `Segment ${latest.segment} `;
      const badge = troubleOf(latest);
      const tone = hasFired(latest) ? "TONE_BAD" : "TONE_UNSURE";
      const fold = { key: `${monitor.name}/${title}`, openAtFirst: place < SEGMENTS_OPEN_AT_FIRST };
      const heading = [title, badge !== "" && badgeView({ badge, tone })];
      return lazyFold(fold, heading, () => trackView(monitor, latest, range));
    });
  return Promise.all(views);
}

/**
 * @param {string} name
 * @param {URLSearchParams} query
 * @param {import("./monitors.js").Monitors} monitors
 * @returns {Promise<Child[]>}
 */
export async function monitorScreen(name, query, { watched, setAside }) {
  const faults = setAside.filter((each) => each.name === name).map(setAsideView);
  const monitor = watched.find((each) => each.name === name);
  if (!monitor) return faults.length > 0 ? faults : missingScreen(name);
  const range = rangeOf(query, monitor.overall.time);
  const [actions, overall, segments] = await Promise.all([
    alarmActions(monitor),
    trackView(monitor, monitor.overall, range),
    segmentViews(monitor, range),
  ]);
  return [
    headView(monitor, actions),
    element(
      "section.card.charts",
      element("div.title", element("h2", "All rows"), rangePicker(query, range)),
      legendView(),
      element("div", ...overall),
      ...segments,
    ),
    element("section.card", ...monitor.view.sections.map((section) => sectionView(section))),
  ];
}

/**
 * @param {string} name of what is shown
 * @param {import("./monitors.js").Monitors} monitors
 * @returns {string} a warning to keep in view, if that is a monitor whose figures are old or biased
 */
export function cautionOf(name, { watched }) {
  const { states, overall } = watched.find((each) => each.name === name) ?? {};
  if (states?.includes("MONITOR_STATE_NO_RECENT_ROWS")) {
    const newest = overall?.time ? ` The newest is from ${timeText(overall.time)} UTC.` : "";
    return `This monitor has no recent rows.${newest}`;
  }
  if (states?.includes("MONITOR_STATE_SELECTIVE_LABELS")) {
    return "This monitor's labels follow the score, so they do not show the true AUC.";
  }
  return states?.includes("MONITOR_STATE_STALE_LABELS") ? "This monitor has no recent labels." : "";
}
