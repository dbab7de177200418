// A plot whose windows can be read one by one, with a pointer, a finger or the arrow keys.
import { element } from "./dom.js";
import { patch } from "./patch.js";
import { placeOf, plotOf, scaleOf } from "./plot.js";

/** @typedef {import("./readings.js").Readings} Readings */

/** @type {Map<string, string>} the start of the window that the reader chose, by the chart's key */
const chosenWindows = new Map();

/** @type {Record<string, number | undefined>} how far each key moves back in time */
const STEPS = {
  ArrowLeft: 1,
  ArrowRight: -1,
  PageDown: 10,
  PageUp: -10,
  Home: Infinity,
  End: -Infinity,
};

const LEGEND = {
  recent: "recent AUC",
  estimate: "AUC so far, with its band",
  dot: "a window, with its interval",
  hollow: "provisional, or with selective labels",
  alarmed: "alarm or score shift",
};

/** @returns {HTMLElement} */
export function legendView() {
  const entries = Object.entries(LEGEND).map(([kind, text]) =>
    element("li", element(`i.${kind}`), text),
  );
  return element("ul.legend", ...entries);
}

/**
 * @param {import("./readings.js").Reading[]} readings
 * @param {PointerEvent} event
 * @returns {number} the index of the reading that is nearest to the pointer
 */
function nearestTo(readings, { currentTarget, clientX }) {
  const { left, width } = /** @type {Element} */ (currentTarget).getBoundingClientRect();
  const scale = scaleOf(readings);
  const distances = readings.map((each) =>
    Math.abs(placeOf(each, scale) - (100 * (clientX - left)) / width),
  );
  return distances.indexOf(Math.min(...distances));
}

/**
 * @param {string} key
 * @param {Readings} page
 * @param {number} [warningLevel]
 * @returns {HTMLElement[]}
 */
function chartParts(key, page, warningLevel) {
  const { readings, table } = page;
  const index = Math.max(
    0,
    readings.findIndex((each) => each.window_start === chosenWindows.get(key)),
  );
  const { cells } = table.rows[index];

  /** @type {(event: Event, wanted: number) => void} */
  const choose = ({ currentTarget }, wanted) => {
    if (wanted === index) return;
    // At the newest window, the chart goes back to following new ones.
    if (wanted <= 0) chosenWindows.delete(key);
    else chosenWindows.set(key, readings[Math.min(readings.length - 1, wanted)].window_start);
    const figure = /** @type {Element} */ (currentTarget).parentElement;
    if (figure) patch(figure, chartParts(key, page, warningLevel));
  };
  /** @type {(event: PointerEvent) => void} */
  const point = (event) => choose(event, nearestTo(readings, event));
  /** @type {(event: KeyboardEvent) => void} */
  const onkeydown = (event) => {
    const step = STEPS[event.key];
    if (step === undefined || event.altKey) return;
    event.preventDefault();
    choose(event, index + step);
  };

  const slider = {
    role: "slider",
    tabindex: 0,
    "aria-label": "AUC over time",
    "aria-valuemin": 1,
    "aria-valuemax": readings.length,
    "aria-valuenow": readings.length - index,
    "aria-valuetext": table.headings
      .map((heading, column) => `${heading}: ${cells[column]}`)
      .join(", "),
  };
  const handlers = { onpointerdown: point, onpointermove: point, onkeydown };
  const figures = table.headings.map((heading, column) =>
    element("div", element("dt", heading), element("dd", cells[column])),
  );
  return [
    element("div.frame", slider, handlers, plotOf(readings, readings[index], warningLevel)),
    element("dl.readout", ...figures),
  ];
}

/**
 * @param {string} key tells it from other charts
 * @param {Readings} page with at least one reading
 * @param {number} [warningLevel]
 * @returns {HTMLElement}
 */
export function chartView(key, page, warningLevel) {
  return element("figure.chart", ...chartParts(key, page, warningLevel));
}
