// The options that the forms share.
import {
  checkbox,
  choice,
  column,
  columnValue,
  grouping,
  list,
  number,
  text,
  wholeNumber,
} from "./controls.js";
import { element, folded } from "./dom.js";

export const PERIODS = ["year", "quarter", "month"];

/** @returns {HTMLElement[]} */
export function labelControls() {
  return [
    column("label", "Label column", undefined, { "data-usual": "label", "data-needed": true }),
    columnValue("positive", "Positive label", { of: "label", blank: "1, true or yes" }),
  ];
}

/** @returns {HTMLElement} */
export function directionControl() {
  const options = { "": "higher is positive", true: "lower is positive" };
  return choice(
    "lower_is_positive",
    "Direction",
    options,
    "Choose lower for a credit score that predicts defaults.",
  );
}

/** @returns {HTMLElement[]} */
export function subjectControls() {
  return [
    column("subject", "Subject column", "Whom a row is about, if rows share one.", {}, "detect"),
    choice("weigh_equally", "Weigh equally", { "": "default", rows: "rows", subjects: "subjects" }),
    wholeNumber("max_subject_rows", "Most rows of a subject"),
    checkbox("independent_rows", "The rows are independent"),
  ];
}

/** @returns {HTMLElement[]} */
export function weightControls() {
  return [
    column("weight", "Weight column", "Sampling weights."),
    number("max_weight", "Largest possible weight", "A guarantee with weights needs it."),
  ];
}

/** @returns {HTMLElement[]} the folds that say how the rows were sampled, and how to divide them */
export function rowOptions() {
  const groupings = [...PERIODS, "halves", "tertiles", "quartiles", "quintiles", "deciles"];
  return [
    folded(
      "Segments",
      column("by", "Segment column", "Each segment gets its own bounds."),
      grouping("by", "One segment for", groupings, "Dates and numbers can be grouped."),
      checkbox("every_segment", "Every segment must pass"),
    ),
    folded(
      "How the rows were sampled",
      list("ignore", "Columns to ignore", "They say nothing about how the rows were sampled."),
      ...subjectControls(),
      wholeNumber("max_positive_subject_rows", "Most positive rows of a subject"),
      ...weightControls(),
      number("max_positive_weight", "Largest weight of a positive"),
      checkbox("sampled_by_class", "Sampled by class alone"),
      column("count", "Count column", "How many rows each line stands for."),
      column("fold_column", "Fold column", "The folds of a cross-validation.", {}, "detect"),
      column("repeat_column", "Repeat column", "If the cross-validation was repeated."),
      checkbox("forward", "Each fold's model saw only earlier folds"),
      column("group_column", "Group column", "Gives the mean of the groups' own AUCs."),
    ),
    folded(
      "Time to an event",
      column("event_time_column", "Event time column", "When the event came, or follow-up ended."),
      number("horizon", "Horizon", "A row is positive if its event came by this time."),
    ),
  ];
}

/** @returns {HTMLElement} */
export function confidenceControl() {
  return number("confidence", "Confidence", undefined, { placeholder: "0.95" });
}

/** @returns {HTMLElement[]} */
export function scoreOptions() {
  return [
    confidenceControl(),
    list("grades", "Grades", "From least to most likely positive: A, B, C"),
  ];
}

/** @returns {HTMLElement} its fieldset holds all that changes how a file is read */
export function readingOptions() {
  const encodings = {
    utf8: "UTF-8",
    utf16le: "UTF-16LE",
    utf16be: "UTF-16BE",
    windows1252: "Windows-1252",
  };
  const spellings = { "": "ask", join: "one value", keep: "two values" };
  const controls = element(
    "fieldset.reading",
    checkbox("drop_missing", "Drop incomplete rows"),
    list("where", "Only rows with", "For example: split=test"),
    choice("spellings", "Values such as Red and red", spellings),
    list("missing_values", "Words for a missing value", "Besides NA and the like: -999, unknown"),
    choice("decimal", "Decimal mark", { "": "detect", point: "point", comma: "comma" }),
    text("delimiter", "Delimiter"),
    choice("header", "Header row", { "": "detect", true: "yes", false: "no" }),
    wholeNumber("skip_lines", "Lines to skip"),
    choice("format", "File format", { "": "detect", csv: "CSV", json: "JSON", libsvm: "LIBSVM" }),
    choice("encoding", "Text encoding", { "": "detect", ...encodings }),
    list("label_map", "Labels to read as others", "For example: Bad=bad, None=good"),
    text("time_format", "Date format", "For example: day-first, or %d/%m/%Y"),
  );
  return folded("How to read the file", controls);
}
