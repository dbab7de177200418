// Draws a monitor's readings. Places are percentages of the plot, so it fits any width while its
// text and its lines keep their size.
import { shape } from "./dom.js";
import { timeText } from "./format.js";

/** @typedef {import("./readings.js").Reading} Reading */
/** @typedef {{start: number, end: number, low: number, x: (time: string) => number, y: (auc: number) => number}} Scale */

const MOST_LARGE_DOTS = 120;

/**
 * @param {Reading[]} readings at least one, newest first
 * @returns {Scale}
 */
export function scaleOf(readings) {
  const start = Date.parse(readings[readings.length - 1].window_start);
  const end = Math.max(Date.parse(readings[0].time), start + 1000);
  // The first readings' bounds are near 0, and may run off the bottom.
  const shown = readings.flatMap(({ window_auc, floor }) => [window_auc ?? 1, floor]);
  const low = Math.max(0, Math.floor(Math.min(...shown, readings[0].lower) * 10 - 0.5) / 10);
  /** @type {(share: number) => number} */
  const percent = (share) => Math.round(Math.min(1, Math.max(0, share)) * 1e4) / 100;
  return {
    start,
    end,
    low,
    x: (time) => percent((Date.parse(time) - start) / (end - start)),
    y: (auc) => percent((1 - auc) / (1 - low)),
  };
}

/**
 * @param {Reading} reading
 * @param {Scale} scale
 * @returns {number} the middle of its window
 */
export function placeOf({ window_start, time }, { x }) {
  return (x(window_start) + x(time)) / 2;
}

/**
 * @param {Scale} scale
 * @returns {SVGElement[]}
 */
function axes({ start, end, low, y }) {
  const parts = [];
  for (let tenths = Math.round(low * 10); tenths <= 10; ++tenths) {
    const height = `${y(tenths / 10)}%`;
    parts.push(
      shape("line.grid", { x2: "100%", y1: height, y2: height }),
      shape(
        "text.tick",
        { x: -8, y: height, dy: 4, "text-anchor": "end" },
        (tenths / 10).toFixed(1),
      ),
    );
  }
  const needsSeconds = end - start < 600_000;
  for (const share of [0, 0.25, 0.5, 0.75, 1]) {
    const anchor = share === 0 ? "start" : share === 1 ? "end" : "middle";
    const text = timeText(start + share * (end - start)).slice(0, needsSeconds ? 19 : 16);
    const place = { x: `${100 * share}%`, y: "100%", dy: 18, "text-anchor": anchor };
    parts.push(shape(`text.time.${anchor}`, place, text));
  }
  return parts;
}

/**
 * One path for each kind of mark, however many windows there are.
 * @param {Reading[]} readings
 * @param {Scale} scale
 * @returns {SVGElement[]}
 */
function marks(readings, scale) {
  const { x, y } = scale;
  /** @type {(figure: "auc" | "lower" | "upper" | "recent_auc", some?: Reading[]) => string[]} */
  const line = (figure, some = readings) =>
    some.flatMap(({ time, [figure]: auc }) => (auc === undefined ? [] : `${x(time)},${y(auc)}`));
  /** @type {(kind: string, some: Reading[], draw: (reading: Reading) => string) => SVGElement} */
  const path = (kind, some, draw) => shape(`path.${kind}`, { d: some.map(draw).join("") });
  /** @type {(reading: Reading) => string} */
  const shade = (each) => `M${x(each.window_start)},0H${x(each.time)}V100H${x(each.window_start)}Z`;
  /** @type {(reading: Reading) => string} */
  const whisker = (each) => {
    // A window with selective labels has no interval, but only what the missing labels allow.
    const lower = each.window_lower ?? each.window_auc_at_least ?? 0;
    const upper = each.window_upper ?? each.window_auc_at_most ?? 1;
    return `M${placeOf(each, scale)},${y(lower)}V${y(upper)}`;
  };
  /** @type {(reading: Reading) => string} */
  const dot = (each) => `M${placeOf(each, scale)},${y(each.window_auc ?? 0)}h0`;

  const measured = readings.filter(({ window_auc }) => window_auc !== undefined);
  // The recent AUC stops where its rows do.
  const reached = readings.filter(
    ({ recent_end, window_start }) => Date.parse(recent_end ?? "") >= Date.parse(window_start),
  );
  const floors = readings.map(
    (each) => `${x(each.time)},${y(each.floor)} ${x(each.window_start)},${y(each.floor)}`,
  );
  return [
    path(
      "alarmed",
      readings.filter(({ alarm, score_shift }) => alarm || score_shift),
      shade,
    ),
    path("whisker", measured, whisker),
    shape("polygon.band", { points: [...line("upper"), ...line("lower").reverse()].join(" ") }),
    path("dot", measured, dot),
    path(
      "hollow",
      measured.filter(({ window_final, window_selective }) => !window_final || window_selective),
      dot,
    ),
    shape("polyline.estimate", { points: line("auc").join(" ") }),
    shape("polyline.recent", { points: line("recent_auc", reached).join(" ") }),
    shape("polyline.floor", { points: floors.join(" ") }),
  ];
}

/**
 * @param {Reading[]} readings at least one, newest first
 * @param {Reading} chosen the one to mark
 * @param {number} [warningLevel]
 * @returns {SVGElement}
 */
export function plotOf(readings, chosen, warningLevel) {
  const scale = scaleOf(readings);
  /** @type {(name: string, auc: number, side: import("./dom.js").Traits) => SVGElement} */
  const label = (name, auc, side) =>
    shape("text.level", { y: `${scale.y(auc)}%` }, side, `${name} ${Number(auc.toPrecision(4))}`);
  const warningY = `${scale.y(warningLevel ?? 1)}%`;
  const cursorX = `${placeOf(chosen, scale)}%`;
  return shape(
    readings.length > MOST_LARGE_DOTS ? "svg.plot.dense" : "svg.plot",
    ...axes(scale),
    shape(
      "svg.marks",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
      ...marks(readings, scale),
    ),
    warningLevel !== undefined &&
      shape("line.warning-level", { x2: "100%", y1: warningY, y2: warningY }),
    warningLevel !== undefined && label("warning level", warningLevel, { x: 6, dy: -6 }),
    label("floor", readings[0].floor, { x: 6, dy: 15 }),
    shape("line.cursor", { x1: cursorX, x2: cursorX, y2: "100%" }),
  );
}
