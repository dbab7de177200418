// The result of one of the forms.
import { button, element } from "./dom.js";
import { counted } from "./format.js";
import { adviceView, warningViews } from "./notice.js";
import { reportButton, reportView } from "./report.js";

/** @typedef {{dropped_rows: number, where: string[]}} InputSummary */

/**
 * @typedef {object} Result
 * @property {string} summary
 * @property {string} verdict
 * @property {boolean} [differs] of two tables
 * @property {InputSummary} input
 * @property {InputSummary} [baseline_input]
 * @property {string[]} warnings
 * @property {import("./api.js").Notice[]} warning_details
 * @property {string} report_html
 */

/** @type {Record<string, {word: string, tone: string} | undefined>} */
const VERDICTS = {
  VERDICT_PASS: { word: "Pass", tone: "good" },
  VERDICT_FAIL: { word: "Fail", tone: "bad" },
  VERDICT_INCONCLUSIVE: { word: "Inconclusive", tone: "unsure" },
};
const SHIFTED = { word: "The files differ", tone: "unsure" };

/**
 * @param {Result} result
 * @returns {string[]} what the verdict must not be read without
 */
function reservationsOf({ input, baseline_input, warnings }) {
  const dropped = input.dropped_rows + (baseline_input?.dropped_rows ?? 0);
  return [
    dropped > 0 ? `${counted(dropped, "row")} dropped` : "",
    warnings.length > 0 ? counted(warnings.length, "warning") : "",
  ].filter(Boolean);
}

/**
 * @param {Result} result
 * @param {HTMLFormElement} form that asked for it
 * @param {string} reportName
 * @returns {HTMLElement[]}
 */
export function resultView(result, form, reportName) {
  const verdict = VERDICTS[result.verdict] ?? (result.differs ? SHIFTED : undefined);
  const reservations = reservationsOf(result);
  const tone = reservations.length > 0 && verdict?.tone !== "bad" ? "unsure" : verdict?.tone;
  const { where } = result.input;
  const answer = element(
    `section.card.${tone ?? "unspecified"}`,
    element(
      "div.title",
      verdict && element(`strong.verdict.badge.${verdict.tone}`, verdict.word),
      ...reservations.map((words) => element("span.badge.unsure", words)),
      where.length > 0 && element("span.badge", `only rows with ${where.join(", ")}`),
    ),
    ...warningViews(result, form),
    element("p.summary", ...adviceView(result.summary, form)),
    element(
      "div.actions",
      reportButton(reportName, () => result.report_html),
      button("Print", () => print()),
    ),
  );
  return [answer, reportView(result.report_html)];
}
