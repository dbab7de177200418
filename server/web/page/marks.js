// The marks that all plots of a monitor share. There is one path for each kind of mark, however
// many windows there are.
import { placeOf } from "./axes.js";
import { shape } from "./dom.js";

/** @typedef {import("./axes.js").Height} Height */
/** @typedef {import("./chart.js").Chart} Chart */
/** @typedef {import("./readings.js").Reading} Reading */
/** @typedef {(reading: Reading) => number | undefined} Figure */

/** @type {<T>(kind: string, items: T[], draw: (item: T) => string) => SVGElement} */
export const pathOf = (kind, items, draw) => shape(`path.${kind}`, { d: items.map(draw).join("") });

/** @type {(reading: Reading) => boolean} */
const hasLabels = (each) =>
  !each.window_waiting && each.window_positive_count + each.window_negative_count > 0;

/**
 * Nothing is known of a window without its labels, nor of a time without rows, so no line passes
 * through either.
 * @param {Chart} chart
 * @param {Figure} figure
 * @returns {Reading[][]} the stretches in which it is known, each with its oldest reading first
 */
export function stretchesOf({ page, settings }, figure) {
  const longestGap = 1000 * parseFloat(settings.silence);
  /** @type {Reading[][]} */
  const stretches = [];
  let reached = -Infinity;
  for (const reading of [...page.readings].reverse()) {
    const isKnown = hasLabels(reading) && figure(reading) !== undefined;
    if (isKnown && Date.parse(reading.window_start) - reached > longestGap) stretches.push([]);
    if (isKnown) stretches[stretches.length - 1].push(reading);
    reached = isKnown ? Date.parse(reading.time) : -Infinity;
  }
  return stretches;
}

/**
 * @param {Reading[]} stretch
 * @param {Figure} figure
 * @param {Chart} chart
 * @param {Height} y
 * @returns {string[]} from the start of its first window, so that a single one shows too
 */
export function pointsOf(stretch, figure, { axis: { x } }, y) {
  /** @type {(time: string, reading: Reading) => string} */
  const point = (time, reading) => `${x(time)},${y(figure(reading) ?? 0)}`;
  return [
    point(stretch[0].window_start, stretch[0]),
    ...stretch.map((each) => point(each.time, each)),
  ];
}

/** @type {(kind: string, figure: Figure, chart: Chart, y: Height) => SVGElement} */
export const lineOf = (kind, figure, chart, y) =>
  pathOf(
    kind,
    stretchesOf(chart, figure),
    (each) => `M${pointsOf(each, figure, chart, y).join("L")}`,
  );

/**
 * @param {Chart} chart
 * @param {...SVGElement} marks in percentages
 * @returns {SVGElement} those marks, over the shades of the windows that wait or are in alarm
 */
export function shadedMarks({ page: { readings }, axis }, ...marks) {
  /** @type {(reading: Reading) => string} */
  const shade = (each) => {
    const [left, right] = axis.edges(each);
    return `M${left},0H${right}V100H${left}Z`;
  };
  const waiting = readings.filter((each) => each.window_waiting);
  const alarmed = readings.filter(({ alarm, score_shift }) => alarm || score_shift);
  return shape(
    "svg.marks",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
    pathOf("waiting", waiting, shade),
    pathOf("alarmed", alarmed, shade),
    ...marks,
  );
}

/**
 * @param {string} name
 * @param {number} value
 * @param {Height} y
 * @param {"above" | "below"} side of its line
 * @returns {SVGElement}
 */
export function levelLabel(name, value, y, side) {
  const place = { x: 6, y: `${y(value)}%`, dy: side === "above" ? -6 : 15 };
  return shape("text.level", place, `${name} ${Number(value.toPrecision(4))}`);
}

/**
 * @param {Chart} chart
 * @param {Reading} [chosen]
 * @returns {SVGElement | undefined}
 */
export function cursorAt({ axis }, chosen) {
  const place = chosen && `${placeOf(chosen, axis)}%`;
  return chosen && shape("line.cursor", { x1: place, x2: place, y2: "100%" });
}
