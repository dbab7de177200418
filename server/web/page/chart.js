/**
 * @typedef {object} Reading
 * @property {string} time
 * @property {string} segment
 * @property {number} [auc]
 * @property {number} lower
 * @property {number} upper
 * @property {number} floor
 * @property {boolean} alarm
 * @property {boolean} acknowledged
 * @property {number} positive_count
 * @property {number} negative_count
 * @property {number} [labelled_share]
 * @property {number} [recent_auc]
 * @property {boolean} window_final
 * @property {string} window_start
 * @property {number} [window_auc]
 * @property {number} [window_lower]
 * @property {number} [window_upper]
 */

const BOX = { width: 900, height: 250, left: 42, right: 890, top: 8, bottom: 226 };

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 * @returns {SVGElement}
 */
function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/**
 * The lowest AUC to show, in whole tenths. The first readings' bounds are near 0, and may run off.
 * @param {Reading[]} readings
 * @returns {number}
 */
function lowestShown(readings) {
  const last = readings[readings.length - 1];
  const values = readings.flatMap((reading) => reading.window_auc ?? []);
  return Math.max(0, Math.floor(Math.min(...values, last.floor, last.lower) * 10 - 1) / 10);
}

/**
 * The band, the recent AUC, each window's AUC with its interval, the floor and the alarm.
 * @param {Reading[]} readings at least one, oldest first
 * @returns {SVGElement}
 */
export function bandChart(readings) {
  const start = Date.parse(readings[0].window_start);
  const end = Math.max(Date.parse(readings[readings.length - 1].time), start + 1000);
  const low = lowestShown(readings);
  /** @type {(time: number) => number} */
  const x = (time) => BOX.left + ((time - start) / (end - start)) * (BOX.right - BOX.left);
  /** @type {(auc: number) => number} */
  const y = (auc) => BOX.bottom - Math.max(0, (auc - low) / (1 - low)) * (BOX.bottom - BOX.top);
  /** @type {(kind: string, auc: number) => SVGElement} */
  const level = (kind, auc) =>
    shape("line", { class: kind, x1: BOX.left, x2: BOX.right, y1: y(auc), y2: y(auc) });
  /** @type {(reading: Reading, auc: number) => string} */
  const point = (reading, auc) => `${x(Date.parse(reading.time))},${y(auc)}`;

  const label = "AUC over time";
  const chart = shape("svg", { viewBox: `0 0 ${BOX.width} ${BOX.height}`, "aria-label": label });
  for (let auc = low; auc < 1.01; auc += 0.1) {
    const text = shape("text", { x: 10, y: y(auc) + 4 }, auc.toFixed(1));
    chart.append(level("grid", auc), text);
  }
  for (const [time, anchor] of /** @type {const} */ ([[start, "start"], [end, "end"]])) {
    const text = `${new Date(time).toISOString().slice(0, 19).replace("T", " ")} UTC`;
    chart.append(shape("text", { x: x(time), y: BOX.height - 6, "text-anchor": anchor }, text));
  }

  const uppers = readings.map((reading) => point(reading, reading.upper));
  const lowers = readings.map((reading) => point(reading, reading.lower)).reverse();
  const estimates = readings.flatMap((r) => (r.auc === undefined ? [] : point(r, r.auc)));
  const recents = readings.flatMap((r) => (r.recent_auc === undefined ? [] : point(r, r.recent_auc)));
  const floors = readings.flatMap((r) => [
    `${x(Date.parse(r.window_start))},${y(r.floor)}`,
    point(r, r.floor),
  ]);
  chart.append(
    shape("polygon", { class: "band", points: [...uppers, ...lowers].join(" ") }),
    shape("polyline", { class: "estimate", points: estimates.join(" ") }),
    shape("polyline", { class: "floor", points: floors.join(" ") }),
  );
  for (const reading of readings) {
    const from = x(Date.parse(reading.window_start));
    const to = x(Date.parse(reading.time));
    if (reading.alarm) {
      const height = BOX.bottom - BOX.top;
      chart.append(shape("rect", { class: "alarmed", x: from, y: BOX.top, width: to - from, height }));
    }
    if (reading.window_auc === undefined) continue;
    const middle = (from + to) / 2;
    const kind = reading.window_final ? "window" : "window provisional";
    const [y1, y2] = [y(reading.window_lower ?? 0), y(reading.window_upper ?? 1)];
    chart.append(
      shape("line", { class: "window", x1: middle, x2: middle, y1, y2 }),
      shape("circle", { class: kind, cx: middle, cy: y(reading.window_auc), r: 2.5 }),
    );
  }
  chart.append(shape("polyline", { class: "recent", points: recents.join(" ") }));
  return chart;
}
