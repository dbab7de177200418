import { call } from "./api.js";
import { choice, column, columnValue, number, take, text } from "./controls.js";
import { element, folded } from "./dom.js";
import { FileForm } from "./file_form.js";
import { chosenFile, filePicker } from "./file_picker.js";
import {
  directionControl,
  labelControls,
  readingOptions,
  rowOptions,
  scoreOptions,
} from "./options.js";

const KINDS = {
  scorers: "two scorers on the same rows",
  between: "two samples in this file",
  baseline: "this file with a baseline file",
};

/**
 * @param {File} file
 * @returns {Promise<string>}
 */
function base64Of(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => {
      const url = String(reader.result ?? "");
      if (url) resolve(url.slice(url.indexOf(",") + 1));
      else reject(new Error(`${file.name} is too large for the page; use rankbound compare.`));
    };
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

/**
 * A body holds one file, so two go inside a request in JSON.
 * @param {File} file
 * @param {File} baseline
 * @returns {Promise<object>}
 */
async function bothFiles(file, baseline) {
  return {
    table: { data: await base64Of(file) },
    baseline: { data: await base64Of(baseline), file_name: baseline.name },
  };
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
  const body =
    kind === "baseline" ? await bothFiles(file, await chosenFile(form, "baseline")) : file;
  return call(`v1/compare?${query}`, { body, signal });
}

/** @returns {HTMLElement[]} the choice of what to compare, and the controls that follow from it */
function sideControls() {
  /** @type {(kinds: string, ...controls: HTMLElement[]) => HTMLElement} */
  const onlyFor = (kinds, ...controls) => element("fieldset", { "data-kinds": kinds }, ...controls);
  const required = { required: true };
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
      column("score", "Score column A", undefined, required),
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
      columnValue("sample_a", "Sample A", sample),
      columnValue("sample_b", "Sample B", sample),
    ),
    onlyFor("between baseline", column("score", "Score column"), directionControl()),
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
  const hint = "A passes if it is at most this much worse than B.";
  const figure = folded(
    "Another figure",
    text("figure", "Figure", "In place of the AUC. For example: brier, or sensitivity"),
    number("threshold", "Cut-off", "For a figure such as the sensitivity."),
    number("prevalence", "Prevalence", "The population's share of positives."),
  );
  return new FileForm({
    verb: "Compare",
    controls: [
      ...labelControls(),
      ...sideControls(),
      number("margin", "Margin", hint, { value: "0" }),
    ],
    folds: [figure, rowOptions(), readingOptions(), folded("More", ...scoreOptions())],
    send: compare,
  }).view;
}
