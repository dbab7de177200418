// The span of time that a monitor's charts show. It is kept in the address, so a link shares it.
import { setQuery } from "./address.js";
import { button, element } from "./dom.js";

/** @typedef {{start?: number, end?: number}} TimeRange in milliseconds since 1970 */

const HOUR_MS = 3_600_000;
const HOURS_OF_PRESET = { All: "", "30 days": "720", "7 days": "168", "24 hours": "24" };

/** @type {(time: number) => number | undefined} */
export const ifValid = (time) => (time >= 0 && time < Date.UTC(10000, 0) ? time : undefined);

/** @type {(text: string) => number | undefined} for a time in UTC that does not say so */
export const timeOfText = (text) => ifValid(Date.parse(`${text}Z`));

/** @type {(time: number | undefined) => string} */
const fieldText = (time) => (time === undefined ? "" : new Date(time).toISOString().slice(0, 19));

/**
 * @param {URLSearchParams} query with `from` and `to` in UTC, or the `last` so many hours
 * @param {string} [newest] the time of the monitor's newest row, from which `last` counts back
 * @returns {TimeRange}
 */
export function rangeOf(query, newest) {
  const hours = Number(query.get("last"));
  if (hours > 0) return { start: ifValid(Date.parse(newest ?? "") - hours * HOUR_MS) };
  const [start, end] = ["from", "to"].map((name) => timeOfText(query.get(name) ?? ""));
  return { start, end };
}

/** @param {TimeRange} range */
export function showRange({ start, end }) {
  setQuery({ from: fieldText(start), to: fieldText(end) });
}

/**
 * @param {URLSearchParams} query
 * @param {TimeRange} range
 * @returns {HTMLElement}
 */
export function rangePicker(query, range) {
  const hasEnds = query.has("from") || query.has("to");
  const presets = Object.entries(HOURS_OF_PRESET).map(([text, last]) => {
    const chosen = !hasEnds && last === (query.get("last") ?? "");
    return button(text, () => setQuery({ last }), { "aria-pressed": String(chosen) });
  });
  /** @type {(label: string, end: keyof TimeRange) => HTMLElement} */
  const field = (label, end) => {
    /** @type {(event: {target: HTMLInputElement}) => void} */
    const onchange = ({ target }) => showRange({ ...range, [end]: timeOfText(target.value) });
    const traits = {
      type: "datetime-local",
      step: 1,
      name: end,
      value: fieldText(range[end]),
      onchange,
    };
    return element("label", element("span", label), element("input", traits));
  };
  return element(
    "div.range",
    { role: "group", "aria-label": "Time range" },
    element("div.presets", ...presets),
    field("From (UTC)", "start"),
    field("To (UTC)", "end"),
  );
}
