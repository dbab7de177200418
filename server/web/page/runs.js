// The list of training runs, and the screen of one.
import { find, listPages } from "./api.js";
import { element } from "./dom.js";
import { asSentence, timeText } from "./format.js";
import { listingScreen } from "./listing.js";
import { modelReportButton } from "./models.js";
import { adviceView, noticeView, warningViews } from "./notice.js";
import { headView, missingScreen, sectionView } from "./view.js";

/** @typedef {import("./api.js").Notice} Notice */
/** @typedef {import("./dom.js").Child} Child */

/**
 * @typedef {import("./view.js").Resource & {
 *   done: boolean,
 *   stage: string,
 *   progress: number,
 *   error?: {message: string, detail?: Notice},
 *   model: string,
 *   verdict: string,
 *   warnings: string[],
 *   warning_details: Notice[],
 * }} Run
 */

/**
 * @param {Run} run
 * @returns {Child} its progress, or why it made no model
 */
function progressView({ done, stage, progress, error }) {
  if (error) {
    return element(
      "p.problem",
      ...(error.detail ? noticeView(error.detail) : adviceView(asSentence(error.message))),
    );
  }
  return (
    !done &&
    element(
      "p.note",
      element("progress", { value: progress, "aria-label": "Progress" }),
      ` ${stage}`,
    )
  );
}

/** @returns {Promise<Child[]>} */
export async function runsScreen() {
  /** @type {Run[]} */
  const runs = (await listPages("runs")).flatMap((page) => page.runs);
  runs.sort(
    (a, b) =>
      Number(a.done) - Number(b.done) || Date.parse(b.create_time) - Date.parse(a.create_time),
  );
  const entries = runs.map((run) => ({
    resource: run,
    remark: progressView(run),
    facts: { "Created (UTC)": timeText(run.create_time) },
  }));
  return listingScreen("Runs", entries, "rankbound train --server");
}

/**
 * @param {string} name
 * @returns {Promise<Child[]>}
 */
export async function runScreen(name) {
  /** @type {Run | undefined} */
  const run = await find(name);
  if (!run) return missingScreen(name);
  // Its model may have been deleted, and its name given to another.
  const hasModel = run.done && !run.error && (await find(run.model))?.run === name;
  const actions =
    hasModel &&
    element(
      "div.actions",
      modelReportButton(run.model),
      element("a", { href: `#${run.model}` }, "Open the model"),
    );
  // The summary of a failed run only repeats its error.
  const summary = run.error ? "" : run.summary;
  const sections = run.view.sections.map((section) => sectionView(section, true));
  return [
    headView({ ...run, summary }, progressView(run), ...warningViews(run), actions),
    sections.length > 0 && element("section.card", ...sections),
  ];
}
