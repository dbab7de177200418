// Draws a monitor's AUC over time.
import { gridOf, heightBetween, placeOf, timeLabels } from "./axes.js";
import { shape } from "./dom.js";
import {
  cursorAt,
  levelLabel,
  lineOf,
  pathOf,
  pointsOf,
  shadedMarks,
  stretchesOf,
} from "./marks.js";

/** @typedef {import("./axes.js").Height} Height */
/** @typedef {import("./chart.js").Chart} Chart */
/** @typedef {import("./marks.js").Figure} Figure */
/** @typedef {import("./readings.js").Reading} Reading */

const MOST_LARGE_DOTS = 120;

/** @type {Figure} the recent AUC stops where its rows do */
const recentAuc = ({ recent_auc, recent_end, window_start }) =>
  Date.parse(recent_end ?? "") >= Date.parse(window_start) ? recent_auc : undefined;

/** @type {(name: string) => Figure} */
const challengerAuc = (name) => (reading) => {
  const lead = reading.leads.find(({ challenger }) => challenger === name)?.lead;
  const champion = recentAuc(reading);
  return lead === undefined || champion === undefined ? undefined : champion + lead;
};

/**
 * @param {Chart} chart
 * @returns {number[]} every tenth up to 1. The first bounds are near 0, and may run off the bottom.
 */
function ticksOf({ page: { readings }, settings }) {
  /** @type {Figure[]} */
  const figures = [(each) => each.window_auc, ...settings.challengers.map(challengerAuc)];
  const shown = readings.flatMap((each) => [each.floor, ...figures.map((of) => of(each) ?? 1)]);
  const lowest = Math.max(0, Math.floor(Math.min(...shown, readings[0].lower) * 10 - 0.5));
  return Array.from({ length: 11 - lowest }, (_, step) => (lowest + step) / 10);
}

/**
 * @param {Chart} chart
 * @param {Height} y
 * @returns {SVGElement[]} a dot for each window, with its interval unless it waits for labels
 */
function windowMarks({ page, axis }, y) {
  /** @type {(reading: Reading) => string} */
  const whisker = (each) => {
    // A window with selective labels has no interval, but only what the missing labels allow.
    const lower = each.window_lower ?? each.window_auc_at_least ?? 0;
    const upper = each.window_upper ?? each.window_auc_at_most ?? 1;
    return `M${placeOf(each, axis)},${y(lower)}V${y(upper)}`;
  };
  /** @type {(reading: Reading) => string} */
  const dot = (each) => `M${placeOf(each, axis)},${y(each.window_auc ?? 0)}h0`;
  const measured = page.readings.filter(({ window_auc }) => window_auc !== undefined);
  const labelled = measured.filter((each) => !each.window_waiting);
  const unsure = measured.filter((each) => !each.window_final || each.window_selective);
  return [
    pathOf("whisker", labelled, whisker),
    pathOf("dot", measured, dot),
    pathOf("hollow", unsure, dot),
  ];
}

/**
 * @param {Chart} chart
 * @param {Height} y
 * @returns {SVGElement[]}
 */
function lines(chart, y) {
  /** @type {Figure} */
  const soFar = (each) => each.auc;
  /** @type {(stretch: Reading[]) => string} */
  const band = (stretch) => {
    const upper = pointsOf(stretch, (each) => each.upper, chart, y);
    const lower = pointsOf(stretch, (each) => each.lower, chart, y);
    return `M${[...upper, ...lower.reverse()].join("L")}Z`;
  };
  return [
    pathOf("band", stretchesOf(chart, soFar), band),
    lineOf("estimate", soFar, chart, y),
    ...chart.settings.challengers.map((name, place) =>
      lineOf(`challenger.rival-${place}`, challengerAuc(name), chart, y),
    ),
    lineOf("recent", recentAuc, chart, y),
  ];
}

/**
 * @param {Chart} chart
 * @returns {SVGElement[]} a line with a word at each acknowledgement and restart
 */
function acknowledgementMarks({ page, axis }) {
  return page.acknowledgements.flatMap(({ window_end, restart }) => {
    const x = axis.x(window_end);
    const side = x > 50 ? { dx: -4, "text-anchor": "end" } : { dx: 4 };
    const word = restart ? "restarted" : "acknowledged";
    return [
      shape("line.action", { x1: `${x}%`, x2: `${x}%`, y2: "100%" }),
      shape("text.action", { x: `${x}%`, y: restart ? 28 : 13 }, side, word),
    ];
  });
}

/**
 * @param {Chart} chart
 * @param {Reading} [chosen] the one to mark
 * @returns {SVGElement}
 */
export function plotOf(chart, chosen) {
  const { page, axis, settings } = chart;
  const ticks = ticksOf(chart);
  const y = heightBetween(ticks[0], 1);
  const floored = page.readings.filter(
    (each) => !settings.floor_from_stream || each.floor_taken_time,
  );
  const floors = floored.flatMap((each) => {
    const [left, right] = axis.edges(each);
    return [right, left].map((x) => `${x},${y(each.floor)}`);
  });
  const floor = shape("polyline.floor", { points: floors.join(" ") });
  const warning = settings.warning_level;
  const warningY = `${y(warning ?? 1)}%`;
  return shape(
    page.readings.length > MOST_LARGE_DOTS ? "svg.plot.dense" : "svg.plot",
    ...gridOf(ticks, y),
    ...timeLabels(axis),
    shadedMarks(chart, ...windowMarks(chart, y), ...lines(chart, y), floor),
    warning !== undefined &&
      shape("line.warning-level", { x2: "100%", y1: warningY, y2: warningY }),
    warning !== undefined && levelLabel("warning level", warning, y, "above"),
    floored.length > 0 && levelLabel("floor", floored[0].floor, y, "below"),
    ...acknowledgementMarks(chart),
    cursorAt(chart, chosen),
  );
}
