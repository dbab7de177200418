import { call } from "./api.js";
import { column, list, number, wholeNumber } from "./controls.js";
import { folded } from "./dom.js";
import { FileForm } from "./file_form.js";
import { filePicker } from "./file_picker.js";
import { confidenceControl, readingOptions, subjectControls, weightControls } from "./options.js";
import { withBaseline } from "./two_files.js";

/** @returns {HTMLElement} */
export function driftForm() {
  const columns = folded(
    "Columns",
    list("ignore", "Columns to ignore"),
    list("feature", "Columns to keep", "They are compared even if they look like an id or a date."),
    list("category_columns", "Columns of categories", "Their numbers are only codes."),
  );
  const seed = wholeNumber("seed", "Seed", "To repeat an earlier result.", 20);
  return new FileForm({
    verb: "Check for drift",
    noun: "drift",
    invitation: "Choose the newer file and its baseline. Neither needs labels.",
    controls: [
      filePicker("baseline", "Baseline file", "Such as the rows that the model was built on."),
      column("score", "Score column", "Gives its stability index.", { "data-usual": "score" }),
      column("grade_column", "Grade column", "Gives the concentration of rating grades."),
      number("at_most", "Largest AUC", "For telling the files apart, such as 0.6. It is a gate."),
    ],
    folds: [
      columns,
      folded("Subjects and weights", ...subjectControls(), ...weightControls()),
      readingOptions(),
      folded("More", confidenceControl(), seed),
    ],
    send: async ({ query, file, form, signal }) =>
      call(`v1/drift?${query}`, { body: await withBaseline(file, form), signal }),
  }).view;
}
