// Draws the other figures that a monitor has limits on, such as the sensitivity, each in a strip.
import { gridOf, heightBetween } from "./axes.js";
import { shape } from "./dom.js";
import { cursorAt, levelLabel, lineOf, pathOf, shadedMarks } from "./marks.js";

/** @typedef {import("./chart.js").Chart} Chart */
/** @typedef {import("./readings.js").Reading} Reading */

/**
 * @param {string} id of a figure
 * @param {Chart} chart
 * @param {Reading} [chosen]
 * @returns {SVGElement}
 */
function stripOf(id, chart, chosen) {
  const { readings } = chart.page;
  const limits = readings[0].limits.filter(({ figure }) => figure === id);
  /** @type {import("./marks.js").Figure} */
  const recent = (each) => each.limits.find(({ figure }) => figure === id)?.recent_value;
  const levels = limits.map(({ limit }) => limit);
  const values = [...levels, ...readings.flatMap((each) => recent(each) ?? [])];
  const low = Math.max(0, Math.floor(10 * Math.min(...values) - 0.5) / 10);
  const high = Math.max(low + 0.1, Math.ceil(10 * Math.max(...values)) / 10);
  const y = heightBetween(low, high);
  const floors = pathOf("floor", levels, (level) => `M0,${y(level)}H100`);
  return shape(
    "svg.plot.strip",
    ...gridOf([low, high], y),
    shape("text.name", { y: -7 }, `Recent ${id.replaceAll("_", " ")}`),
    shadedMarks(chart, lineOf("limited", recent, chart, y), floors),
    ...limits.map(({ limit, is_ceiling }) =>
      levelLabel(is_ceiling ? "at most" : "at least", limit, y, "below"),
    ),
    cursorAt(chart, chosen),
  );
}

/**
 * @param {Chart} chart
 * @param {Reading} [chosen] the one to mark
 * @returns {SVGElement[]}
 */
export function limitPlotsOf(chart, chosen) {
  const ids = new Set(chart.page.readings[0].limits.map(({ figure }) => figure));
  return [...ids].map((id) => stripOf(id, chart, chosen));
}
