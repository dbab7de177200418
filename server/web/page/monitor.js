// The screen of one monitor.
import { alarmActions } from "./alarm.js";
import { element } from "./dom.js";
import { timeText } from "./format.js";
import { setAsideView } from "./monitors.js";
import { adviceView } from "./notice.js";
import { chartsView } from "./tracks.js";
import { badgeView, headView, missingScreen, sectionView } from "./view.js";

/** @typedef {import("./dom.js").Child} Child */

/**
 * @param {string} kind
 * @param {string[]} sentences
 * @returns {Child}
 */
function sentenceList(kind, sentences) {
  const items = sentences.map((each) => element("li", ...adviceView(each)));
  return items.length > 0 && element(`ul.${kind}`, ...items);
}

/**
 * @param {import("./monitors.js").Remark} challenger
 * @returns {HTMLElement}
 */
function challengerView(challenger) {
  return element(
    "section.card.challenger",
    element("div.title", element("h2", challenger.title), badgeView(challenger)),
    element("p", challenger.text),
  );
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
  const { outline, notes, view } = monitor;
  const charts = await chartsView(monitor, query);
  return [
    // The buttons come first, so that they stay in place however much there is to say.
    headView(
      { ...monitor, summary: "" },
      ...(await alarmActions(monitor)),
      sentenceList("states", outline.states),
      outline.figures.length > 0 && element("p.figures", outline.figures.join(" ")),
      sentenceList("note", notes),
    ),
    ...outline.challengers.map(challengerView),
    charts,
    element("section.card", ...view.sections.map((section) => sectionView(section))),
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
