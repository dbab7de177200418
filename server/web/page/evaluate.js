import { call } from "./api.js";
import { column, list, number } from "./controls.js";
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
  );
  const figures = folded(
    "Other figures",
    list("figure", "Figures", "For example: brier, ks"),
    list("require", "Other gates", "For example: gini>=0.5, brier<=0.1"),
  );
  const classes = list(
    "class_scores",
    "Scores of several classes",
    "For example: cat=p_cat, dog=p_dog",
  );
  return new FileForm({
    verb: "Evaluate",
    startsByItself: true,
    controls: [
      ...labelControls(),
      column("score", "Score column"),
      directionControl(),
      number("at_least", "Required AUC", "Such as 0.8. The result then passes or fails."),
    ],
    folds: [
      cutoffs,
      figures,
      rowOptions(),
      readingOptions(),
      folded("More", ...scoreOptions(), classes),
    ],
    send: ({ query, file, signal }) => call(`v1/evaluate?${query}`, { body: file, signal }),
  }).view;
}
