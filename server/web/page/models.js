// The list of models, and the screen of one.
import { call, fetchFile, find, listPages } from "./api.js";
import { element } from "./dom.js";
import { downloadButton } from "./download.js";
import { idOf, timeText } from "./format.js";
import { listingScreen } from "./listing.js";
import { warningViews } from "./notice.js";
import { reportButton } from "./report.js";
import { headView, missingScreen, sectionView } from "./view.js";

/** @typedef {import("./dom.js").Child} Child */
/** @typedef {import("./runs.js").Run} Run */

/**
 * @typedef {import("./view.js").Resource & {
 *   run: string,
 *   external_model?: object,
 *   warnings: string[],
 *   warning_details: import("./api.js").Notice[],
 * }} Model
 */

/** @type {Map<string, Run | undefined>} a run that has made its model no longer changes */
const finishedRuns = new Map();

/** @type {Record<string, {words: string, tone?: string} | undefined>} */
const GATES = {
  VERDICT_PASS: { words: "passed its gate in training" },
  VERDICT_FAIL: { words: "failed its gate in training", tone: "TONE_BAD" },
  VERDICT_INCONCLUSIVE: { words: "gate in training inconclusive", tone: "TONE_UNSURE" },
};

/**
 * @param {Model} model
 * @returns {Model} with the verdict on its gates, which only its run knows
 */
function withGate(model) {
  const run = finishedRuns.get(model.run);
  const gate = GATES[run?.verdict ?? ""];
  // The gates say nothing about a second model that the run refitted.
  if (!gate || run?.model !== model.name) return model;
  const { badge, tone } = model.view;
  const view = { ...model.view, badge: `${badge}, ${gate.words}`, tone: gate.tone ?? tone };
  // After its first line, the summary of a run has one for each gate.
  const summary = [model.summary, ...run.summary.split("\n").slice(1)].join("\n");
  return { ...model, view, summary };
}

/**
 * @param {Model[]} models
 * @returns {Promise<void>}
 */
async function learnRunsOf(models) {
  const unknown = models.filter(({ run }) => run && !finishedRuns.has(run));
  if (unknown.length === 0) return;
  /** @type {Run[]} */
  const runs = (await listPages("runs")).flatMap((page) => page.runs);
  const byName = new Map(runs.map((run) => [run.name, run]));
  for (const { run } of unknown) finishedRuns.set(run, byName.get(run));
}

/** @returns {Promise<Child[]>} */
export async function modelsScreen() {
  /** @type {Model[]} */
  const models = (await listPages("models")).flatMap((page) => page.models);
  await learnRunsOf(models);
  const entries = models.map((model) => ({
    resource: withGate(model),
    facts: { "Created (UTC)": timeText(model.create_time) },
  }));
  return listingScreen("Models", entries, "rankbound train --server");
}

/**
 * @param {string} name of a model
 * @returns {HTMLElement} it asks the server for a report on the model as it is now
 */
export function modelReportButton(name) {
  const html = async () => (await call(`v1/${name}?report=true`, {})).report_html;
  return reportButton(`${idOf(name)}-report`, html);
}

/**
 * @param {Model} model
 * @returns {HTMLElement[]}
 */
function exportButtons({ name, external_model }) {
  const id = idOf(name);
  const modelFile = () => fetchFile(`v1/${name}:export`);
  const graph = () => fetchFile(`v1/${name}:export?format=onnx`);
  // The server has only the certificate of a model that was made elsewhere.
  if (external_model) return [downloadButton("Download the certificate", `${id}.json`, modelFile)];
  return [
    downloadButton("Download the model", `${id}.json`, modelFile),
    downloadButton("Download as ONNX", `${id}.onnx`, graph),
  ];
}

/**
 * @param {string} name
 * @returns {Promise<Child[]>}
 */
export async function modelScreen(name) {
  /** @type {Model | undefined} */
  const model = await find(name);
  if (!model) return missingScreen(name);
  await learnRunsOf([model]);
  const run = finishedRuns.get(model.run);
  const actions = element(
    "div.actions",
    ...exportButtons(model),
    modelReportButton(name),
    run && element("a", { href: `#${run.name}` }, "Open its run"),
  );
  // A model that an earlier release stored has its warnings only in its run.
  const warnings = warningViews(model.warnings.length ? model : (run ?? {}));
  const view = warnings.length > 0 ? { ...model.view, tone: "TONE_UNSURE" } : model.view;
  const sections = model.view.sections.map((section) => sectionView(section, true));
  return [
    headView(withGate({ ...model, view }), ...warnings, actions),
    sections.length > 0 && element("section.card", ...sections),
  ];
}
