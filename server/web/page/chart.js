// Plots whose windows can be read one by one, with a pointer, a finger or the arrow keys.
import { placeOf } from "./axes.js";
import { button, element } from "./dom.js";
import { timeText } from "./format.js";
import { limitPlotsOf } from "./limit_plot.js";
import { patch } from "./patch.js";
import { pinnedWindow, pinWindow } from "./pin.js";
import { plotOf } from "./plot.js";

/**
 * @typedef {object} Chart
 * @property {string} track the segment or the version. Empty for all rows.
 * @property {import("./readings.js").Readings} page with at least one reading
 * @property {import("./axes.js").TimeAxis} axis
 * @property {import("./monitors.js").Settings} settings
 */

/** @type {{track: string, start: number} | undefined} the window that the mouse is over */
let hovered;
window.addEventListener("hashchange", () => (hovered = undefined));

/** @type {Record<string, number | undefined>} how far each key moves back in time */
const STEPS = { ArrowLeft: 1, ArrowRight: -1, PageDown: 10, PageUp: -10, Home: Infinity };

/**
 * @param {Chart} chart
 * @param {MouseEvent} event
 * @returns {number} the index of the reading that is nearest to the pointer
 */
function nearestTo({ page, axis }, { currentTarget, clientX }) {
  const { left, width } = /** @type {Element} */ (currentTarget).getBoundingClientRect();
  const distances = page.readings.map((each) =>
    Math.abs(placeOf(each, axis) - (100 * (clientX - left)) / width),
  );
  return distances.indexOf(Math.min(...distances));
}

/**
 * @param {Chart} chart
 * @param {Event} event of one of its parts
 */
function redraw(chart, { currentTarget }) {
  const figure = /** @type {Element} */ (currentTarget).closest("figure");
  if (figure) patch(figure, chartParts(chart));
}

/**
 * @param {Chart} chart
 * @param {Event} event
 * @param {number} [index] of a reading. Without it, the charts follow the newest again.
 */
function pin(chart, event, index) {
  const { readings } = chart.page;
  const place = index === undefined ? -1 : Math.max(0, Math.min(readings.length - 1, index));
  hovered = undefined;
  pinWindow(readings[place]?.window_start ?? "", chart.track);
  redraw(chart, event);
}

/**
 * @param {Chart} chart
 * @param {number} index of the reading that is shown
 * @returns {import("./dom.js").Traits}
 */
function handlersOf(chart, index) {
  const { page, track } = chart;
  return {
    onclick: (event) => pin(chart, event, nearestTo(chart, event)),
    onpointermove: (event) => {
      const start = Date.parse(page.readings[nearestTo(chart, event)].window_start);
      if (event.pointerType === "touch" || hovered?.start === start) return;
      hovered = { track, start };
      redraw(chart, event);
    },
    onpointerleave: (event) => {
      hovered = undefined;
      redraw(chart, event);
    },
    onkeydown: (event) => {
      const step = STEPS[event.key];
      if (event.altKey || (step === undefined && !["End", "Escape"].includes(event.key))) return;
      event.preventDefault();
      pin(chart, event, step && index + step);
    },
  };
}

/**
 * @param {Chart} chart
 * @param {number} index of the reading that is shown
 * @returns {HTMLElement}
 */
function stepper(chart, index) {
  const isPinned = pinnedWindow() !== undefined;
  return element(
    "div.stepper",
    button("Previous", (event) => pin(chart, event, index + 1)),
    button("Next", (event) => pin(chart, event, index - 1)),
    isPinned && button("Unpin", (event) => pin(chart, event)),
  );
}

/**
 * @param {Chart} chart
 * @returns {HTMLElement[]}
 */
function chartParts(chart) {
  const { readings, table } = chart.page;
  const start = hovered?.track === chart.track ? hovered.start : pinnedWindow();
  const starts = readings.map((each) => Date.parse(each.window_start));
  const exact = start === undefined ? 0 : starts.indexOf(start);
  const index = Math.max(0, exact, starts.filter((each) => each > (start ?? Infinity)).length - 1);
  const pairs =
    start === undefined || exact >= 0
      ? table.headings.map((heading, column) => [heading, String(table.rows[index].cells[column])])
      : [[table.headings[0], `${timeText(start)} has none of these rows`]];
  const slider = {
    role: "slider",
    tabindex: 0,
    "aria-label": "AUC over time",
    "aria-valuemin": 1,
    "aria-valuemax": readings.length,
    "aria-valuenow": readings.length - index,
    "aria-valuetext": pairs.map((pair) => pair.join(": ")).join(", "),
  };
  const plots = [plotOf(chart, readings[exact]), ...limitPlotsOf(chart, readings[exact])];
  const figures = pairs.map(([heading, cell]) =>
    element("div", element("dt", heading), element("dd", cell || "not known")),
  );
  return [
    element("div.frame", slider, handlersOf(chart, index), ...plots),
    stepper(chart, index),
    element("dl.readout", ...figures),
  ];
}

/**
 * @param {Chart} chart
 * @returns {HTMLElement}
 */
export function chartView(chart) {
  return element("figure.chart", ...chartParts(chart));
}
