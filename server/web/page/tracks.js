// The charts of one monitor: of all rows, of each segment and of each version, on one time axis.
import { timeAxisOf } from "./axes.js";
import { chartView } from "./chart.js";
import { button, element } from "./dom.js";
import { counted, timeText } from "./format.js";
import { legendView } from "./legend.js";
import { hasFired } from "./monitors.js";
import { pinnedTrack, pinnedWindow } from "./pin.js";
import { overallReadings, trackReadings, windowMsOf } from "./readings.js";
import { requestRefresh } from "./refresh.js";
import { rangeOf, rangePicker, showRange } from "./time_range.js";
import { badgeView, tableView } from "./view.js";

/** @typedef {import("./dom.js").Child} Child */
/** @typedef {import("./monitors.js").Monitor} Monitor */
/** @typedef {import("./readings.js").Readings} Readings */

const OPEN_AT_FIRST = 3;

/** @type {Map<string, boolean>} whether each fold is open, by its key */
const folds = new Map();
window.addEventListener("hashchange", () => folds.clear());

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
  const traits = { "data-key": key, open, ontoggle };
  return element("details", traits, element("summary", ...heading), ...parts);
}

/**
 * @param {Readings} overall
 * @param {import("./time_range.js").TimeRange} range
 * @returns {Child[]} what the charts leave out, if anything
 */
function omissions({ readings, next_page_token, remark }, range) {
  const starts = readings.map((each) => Date.parse(each.window_start));
  const end = starts[starts.length - 1] - 1000;
  const earlier = button("Show earlier windows", () => showRange({ ...range, end }));
  const shown = `This chart shows ${counted(readings.length, "window")}, and there are earlier ones. `;
  const pinned = pinnedWindow();
  return [
    pinned !== undefined &&
      !starts.includes(pinned) &&
      element("p.warning", `This monitor keeps no window from ${timeText(pinned)} UTC.`),
    remark && element("p.note", remark),
    next_page_token && element("p.warning", shown, earlier),
  ];
}

/**
 * @param {Monitor} monitor
 * @param {string} track a segment or a version. Empty for all rows.
 * @param {Readings} overall whose time axis it takes
 * @returns {Promise<Child[]>} its chart and its table
 */
async function trackView(monitor, track, overall) {
  const page = track ? await trackReadings(monitor, track, overall) : overall;
  if (page.readings.length === 0) return [element("p.note", "No window in this range has rows.")];
  const fold = { key: `table of ${monitor.name}/${track}`, openAtFirst: false };
  const heading = [`Table of ${counted(page.readings.length, "window")}`];
  const axis = timeAxisOf(overall.readings, windowMsOf(monitor));
  const actions = page.acknowledgements.map(({ sentence }) => sentence).join(" ");
  return [
    page.waiting_note && element("p.waiting-note", page.waiting_note),
    chartView({ track, page, axis, settings: monitor.settings }),
    actions && element("p.note", actions),
    await lazyFold(fold, heading, async () => [tableView(page.table)]),
  ];
}

/**
 * @param {Monitor} monitor
 * @param {Readings} overall
 * @returns {Promise<HTMLElement[]>} one for each of the outline's tracks, the most urgent first
 */
function trackFolds(monitor, overall) {
  const views = monitor.outline.tracks.map(async (remark, place) => {
    const { name, title, badge, tone, text } = remark;
    const isEarly = place < OPEN_AT_FIRST;
    // New trouble makes it a new fold, which opens even if the reader had closed the old one.
    const key = `${monitor.name}/${title}/${isEarly && tone}`;
    const heading = [`${title} `, badge && badgeView(remark), element("span.note", ` ${text}`)];
    const isPinned = name === pinnedTrack();
    const fold = { key, openAtFirst: isEarly || isPinned };
    const view = await lazyFold(fold, heading, () => trackView(monitor, name, overall));
    view.toggleAttribute("data-landing", isPinned);
    return view;
  });
  return Promise.all(views);
}

/**
 * @param {Monitor} monitor
 * @param {URLSearchParams} query
 * @returns {Promise<HTMLElement>}
 */
export async function chartsView(monitor, query) {
  const range = rangeOf(query, monitor.overall.time);
  const overall = await overallReadings(monitor, range, pinnedWindow());
  const tracks = await trackFolds(monitor, overall);
  // Segments in trouble stand above a chart of all rows that may well look healthy.
  const troubled = monitor.outline.tracks.filter(({ badge }) => badge).length;
  const leading = hasFired(monitor.overall) ? 0 : Math.min(troubled, OPEN_AT_FIRST);
  return element(
    "section.card.charts",
    element("div.title", element("h2", "Over time"), rangePicker(query, range)),
    legendView(monitor.settings.challengers),
    ...omissions(overall, range),
    ...tracks.slice(0, leading),
    element(
      "div.all-rows",
      tracks.length > 0 && element("h3", "All rows"),
      ...(await trackView(monitor, "", overall)),
    ),
    ...tracks.slice(leading),
  );
}
