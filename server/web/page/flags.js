// The command's flag for a request field, for advice that the page has no control for.

/** @type {Record<string, string | undefined>} those that are not named after their field */
const FLAGS = {
  calibration_column: "calibration-by",
  category_columns: "category",
  challengers: "challenger",
  class_scores: "class-score",
  external_model: "model-file",
  format: "input-format",
  holdout_dataset: "holdout-file",
  label_table: "labels",
  labels_complete_time: "labels-complete-until",
  missing_values: "missing-value",
  model_id: "id",
  scores: "score",
  training_dataset: "training",
  version_column: "version-column",
};

/**
 * @param {string} field such as "drop_missing"
 * @param {string} [value]
 * @returns {string} such as "--drop-missing", or "--decimal comma"
 */
export function flagOf(field, value = "") {
  const flag = `--${FLAGS[field] ?? field.replace(/_column$/, "").replaceAll("_", "-")}`;
  if (field === "header" && value) return `${flag} ${value === "true" ? "yes" : "no"}`;
  return value && value !== "true" ? `${flag} ${value}` : flag;
}
