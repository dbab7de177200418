import { call } from "./api.js";
import { checkbox, column, list, number } from "./controls.js";
import { folded } from "./dom.js";
import { FileForm } from "./file_form.js";
import {
  directionControl,
  labelControls,
  readingOptions,
  rowOptions,
  scoreOptions,
} from "./options.js";

/** @returns {HTMLElement} */
export function evaluateForm() {
  const cutoffs = folded(
    "Cut-offs",
    number("threshold", "Cut-off", "Rows are flagged from this score on."),
    number("min_sensitivity", "Least sensitivity", "Finds a cut-off that guarantees it."),
    number("min_specificity", "Least specificity"),
    number("min_precision", "Least precision"),
    number("prevalence", "Prevalence", "The population's share of positives."),
    checkbox("gains", "Add a table of gains"),
  );
  const calibration = folded(
    "Calibration",
    checkbox("calibration", "Check the scores as probabilities"),
    column("calibration_column", "Grade column", "The table is by its grades, and not by bins."),
    list("net_benefit", "Risks for the net benefit", "For example: 0.1, 0.2"),
  );
  const figures = folded(
    "Other figures",
    list("figure", "Figures", "For example: brier, ks"),
    list("require", "Other gates", "For example: gini>=0.5, brier<=0.1"),
    number("initial_auc", "Initial AUC", "Tests whether the AUC has fallen below it."),
  );
  const classes = list(
    "class_scores",
    "Scores of several classes",
    "For example: cat=p_cat, dog=p_dog",
  );
  return new FileForm({
    verb: "Evaluate",
    noun: "evaluation",
    invitation: "Choose a file of labels and scores. The result appears here.",
    controls: [
      ...labelControls(),
      column("score", "Score column", undefined, { "data-usual": "score", "data-needed": true }),
      directionControl(),
      number("at_least", "Required AUC", "Such as 0.8. The result then passes or fails."),
    ],
    folds: [
      cutoffs,
      calibration,
      figures,
      ...rowOptions(),
      readingOptions(),
      folded("More", ...scoreOptions(), classes),
    ],
    send: ({ query, file, signal }) => call(`v1/evaluate?${query}`, { body: file, signal }),
  }).view;
}
