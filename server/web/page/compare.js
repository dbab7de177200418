import { ApiError, call } from "./api.js";
import { choice, column, columnValue, grouping, number, take, text } from "./controls.js";
import { element, folded } from "./dom.js";
import { FileForm } from "./file_form.js";
import { filePicker } from "./file_picker.js";
import {
  directionControl,
  labelControls,
  PERIODS,
  readingOptions,
  rowOptions,
  scoreOptions,
} from "./options.js";
import { withBaseline } from "./two_files.js";

const KINDS = {
  scorers: "two scorers on the same rows",
  between: "two samples in this file",
  baseline: "this file with a baseline file",
};

/**
 * The server would only say that the column is missing, and not where to choose another.
 * @param {string} score the name of the baseline's score column
 * @param {HTMLFormElement} form
 */
function checkBaselineHas(score, form) {
  const picker = /** @type {HTMLSelectElement} */ (form.querySelector("[data-columns=baseline]"));
  if ([...picker.options].some(({ value }) => value === score)) return;
  const parts = [
    { text: "the " },
    { field: "baseline" },
    { text: ` has no column "${score}". Choose the ` },
    { field: "score" },
  ].map((part) => ({ text: "", field: "", value: "", ...part }));
  throw new ApiError({ status: "INVALID_ARGUMENT", message: "", details: [{ parts }] });
}

/** @type {import("./file_form.js").Send} */
async function compare({ query, file, form, signal }) {
  const kind = take(query, "kind");
  const [a, b] = query.getAll("score");
  const lowerFor = take(query, "lower_is_positive_for");
  if (lowerFor.includes("A")) query.append("lower_is_positive_for", a);
  if (lowerFor.includes("B")) query.append("lower_is_positive_for", b);
  if (kind === "between") {
    query.set(
      "between",
      `${query.get("between")}=${take(query, "sample_a")},${take(query, "sample_b")}`,
    );
  }
  if (kind === "baseline") checkBaselineHas(b ?? a, form);
  const body = kind === "baseline" ? await withBaseline(file, form) : file;
  return call(`v1/compare?${query}`, { body, signal });
}

/** @returns {HTMLElement[]} the choice of what to compare, and the controls that follow from it */
function sideControls() {
  /** @type {(kinds: string, ...controls: HTMLElement[]) => HTMLElement} */
  const onlyFor = (kinds, ...controls) => element("fieldset", { "data-kinds": kinds }, ...controls);
  const required = { required: true };
  const firstScore = { "data-guess": "score", ...required };
  const ofBaseline = { "data-columns": "baseline" };
  const sample = { of: "between", blank: "none", ...required };
  const directions = {
    "": "higher is positive",
    A: "lower is positive for A",
    B: "lower is positive for B",
    AB: "lower is positive for both",
  };
  const groups = [
    onlyFor(
      "scorers",
      column("score", "Score column A", undefined, firstScore),
      column("score", "Score column B", undefined, required),
      choice("lower_is_positive_for", "Direction", directions),
    ),
    onlyFor(
      "baseline",
      filePicker("baseline", "Baseline file", "The first file is A, and this is B."),
    ),
    onlyFor(
      "between",
      column("between", "Sample column", undefined, required),
      grouping("between", "One sample for", PERIODS, "Dates can be grouped."),
      columnValue("sample_a", "Sample A", sample),
      columnValue("sample_b", "Sample B", sample),
    ),
    onlyFor("between baseline", column("score", "Score column", undefined, firstScore)),
    onlyFor(
      "baseline",
      column("score", "Score column of the baseline", undefined, ofBaseline, "the same"),
    ),
    onlyFor("between baseline", directionControl()),
  ];
  /** @type {(kind: string) => void} */
  const showKind = (kind) => {
    for (const group of groups)
      group.toggleAttribute("disabled", !group.dataset.kinds?.includes(kind));
  };
  const picker = choice("kind", "Compare", KINDS);
  picker.addEventListener("change", ({ target }) =>
    showKind(/** @type {HTMLSelectElement} */ (target).value),
  );
  showKind("scorers");
  return [picker, ...groups];
}

/** @returns {HTMLElement} */
export function compareForm() {
  const hint = "For a verdict: A passes if it is at most this much worse than B.";
  const figure = folded(
    "Another figure",
    text("figure", "Figure", "In place of the AUC. For example: brier, or sensitivity"),
    number("threshold", "Cut-off", "For a figure such as the sensitivity."),
    number("prevalence", "Prevalence", "The population's share of positives."),
    number("net_benefit", "Risk for the net benefit", "Compares the net benefit at this risk."),
  );
  return new FileForm({
    verb: "Compare",
    noun: "comparison",
    invitation: "Choose a file of labels and scores. The result appears here.",
    controls: [...labelControls(), ...sideControls(), number("margin", "Margin", hint)],
    folds: [figure, ...rowOptions(), readingOptions(), folded("More", ...scoreOptions())],
    send: compare,
  }).view;
}
