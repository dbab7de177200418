// The axes of a plot. Places are percentages of the plot, so it fits any width while its text and
// its lines keep their size.
import { shape } from "./dom.js";
import { timeText } from "./format.js";

/** @typedef {import("./readings.js").Reading} Reading */
/** @typedef {(value: number) => number} Height */

/**
 * @typedef {object} TimeAxis
 * @property {number} start
 * @property {number} end
 * @property {(time: string) => number} x
 * @property {(reading: Reading) => number[]} edges of its whole window, wherever its rows lie in it
 */

/** @type {(share: number) => number} */
const percent = (share) => Math.round(Math.min(1, Math.max(0, share)) * 1e4) / 100;

/**
 * @param {Reading[]} readings at least one, newest first
 * @param {number} windowMs
 * @returns {TimeAxis}
 */
export function timeAxisOf(readings, windowMs) {
  const start = Date.parse(readings[readings.length - 1].window_start);
  const end = Date.parse(readings[0].window_start) + windowMs;
  /** @type {(time: string, laterMs?: number) => number} */
  const x = (time, laterMs = 0) => percent((Date.parse(time) + laterMs - start) / (end - start));
  const edges = (/** @type {Reading} */ { window_start }) => [
    x(window_start),
    x(window_start, windowMs),
  ];
  return { start, end, x, edges };
}

/** @type {(low: number, high: number) => Height} */
export const heightBetween = (low, high) => (value) => percent((high - value) / (high - low));

/** @type {(reading: Reading, axis: TimeAxis) => number} the middle of its window so far */
export const placeOf = ({ window_start, time }, { x }) => (x(window_start) + x(time)) / 2;

/**
 * @param {number[]} values
 * @param {Height} y
 * @returns {SVGElement[]} a line and a label for each
 */
export function gridOf(values, y) {
  return values.flatMap((value) => {
    const height = `${y(value)}%`;
    return [
      shape("line.grid", { x2: "100%", y1: height, y2: height }),
      shape("text.tick", { x: -8, y: height, dy: 4, "text-anchor": "end" }, value.toFixed(1)),
    ];
  });
}

/**
 * @param {TimeAxis} axis
 * @returns {SVGElement[]}
 */
export function timeLabels({ start, end }) {
  const needsSeconds = end - start < 600_000;
  return [0, 0.25, 0.5, 0.75, 1].map((share) => {
    const anchor = share === 0 ? "start" : share === 1 ? "end" : "middle";
    const text = timeText(start + share * (end - start)).slice(0, needsSeconds ? 19 : 16);
    const place = { x: `${100 * share}%`, y: "100%", dy: 18, "text-anchor": anchor };
    return shape(`text.time.${anchor}`, place, text);
  });
}
