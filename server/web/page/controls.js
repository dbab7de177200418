// The controls of a form. Each is named after the request field that it sets.
import { element } from "./dom.js";

/** @typedef {import("./dom.js").Traits} Traits */

const NUMBER = String.raw`\s*-?(\d+\.?\d*|\.\d+)([eE][+\-]?\d+)?\s*`;

let controlCount = 0;

/**
 * @param {string} label
 * @param {HTMLElement} control
 * @param {string} [hint]
 * @returns {HTMLElement}
 */
export function labelled(label, control, hint) {
  control.id = `control-${++controlCount}`;
  const note = hint && element("small", { id: `${control.id}-hint` }, hint);
  if (note) control.setAttribute("aria-describedby", note.id);
  return element("div.control", element("label", { for: control.id }, label), control, note);
}

/** @type {(name: string, label: string, hint?: string) => HTMLElement} */
export const text = (name, label, hint) => labelled(label, element("input", { name }), hint);

/**
 * For a repeated field, whose values are typed with commas between them.
 * @type {(name: string, label: string, hint?: string) => HTMLElement}
 */
export const list = (name, label, hint) =>
  labelled(label, element("input", { name, "data-list": true }), hint);

/**
 * It is no input of type "number", which would silently read 0,8 as 8.
 * @param {string} name
 * @param {string} label
 * @param {string} [hint]
 * @param {Traits} [traits]
 * @returns {HTMLElement}
 */
export function number(name, label, hint, traits) {
  const title = "A number with a decimal point, such as 0.8";
  return labelled(label, element("input", { name, pattern: NUMBER, title }, traits), hint);
}

/** @type {(name: string, label: string, hint?: string, digits?: number) => HTMLElement} */
export const wholeNumber = (name, label, hint, digits = 9) =>
  number(name, label, hint, { pattern: String.raw`\d{1,${digits}}`, title: "A whole number" });

/** @type {(name: string, label: string) => HTMLElement} */
export const checkbox = (name, label) =>
  labelled(label, element("input", { name, type: "checkbox", value: "true" }));

/**
 * @param {string} name
 * @param {string} label
 * @param {Record<string, string>} options the text of each value
 * @param {string} [hint]
 * @returns {HTMLElement}
 */
export function choice(name, label, options, hint) {
  const entries = Object.entries(options).map(([value, words]) => new Option(words, value));
  return labelled(label, element("select", { name }, ...entries), hint);
}

/**
 * A choice among a file's columns. Its traits may say more:
 * - data-columns: the file picker whose columns it offers, if that is not "table";
 * - data-usual: "label" or "score", if the server finds that column when none is chosen;
 * - data-guess: "score", to start with the column that has a usual name for one;
 * - data-needed: that the form is not sent by itself until there is a column.
 * @param {string} name
 * @param {string} label
 * @param {string} [hint]
 * @param {Traits} [traits]
 * @param {string} [blank] the text for no choice
 * @returns {HTMLElement}
 */
export function column(name, label, hint, traits, blank = "none") {
  const own = { name, "data-columns": "table" };
  return labelled(label, element("select", own, traits, new Option(blank, "")), hint);
}

/**
 * How to group the values of the column that another control names. It joins that control's value,
 * as in date:year.
 * @param {string} of the name of that control
 * @param {string} label
 * @param {string[]} groupings
 * @param {string} hint
 * @returns {HTMLElement}
 */
export function grouping(of, label, groupings, hint) {
  const options = Object.fromEntries(groupings.map((each) => [each, each]));
  return choice(`${of}:`, label, { "": "each value", ...options }, hint);
}

/**
 * A choice among the values of the column that another control names.
 * @param {string} name
 * @param {string} label
 * @param {{of: string, blank: string, hint?: string, required?: boolean}} options
 * @returns {HTMLElement}
 */
export function columnValue(name, label, { of, blank, hint, required }) {
  return labelled(
    label,
    element("select", { name, required, "data-values-of": of }, new Option(blank, "")),
    hint,
  );
}

/**
 * @param {Element} scope
 * @returns {URLSearchParams} what its controls hold, without those that are empty or disabled
 */
export function queryOf(scope) {
  const query = new URLSearchParams();
  for (const control of /** @type {NodeListOf<HTMLInputElement>} */ (
    scope.querySelectorAll("[name]:enabled")
  )) {
    const { name, type, value, checked, pattern, dataset } = control;
    if (type === "file" || (type === "checkbox" && !checked)) continue;
    const values =
      "list" in dataset
        ? value.split(",").map((each) => each.trim())
        : [pattern ? value.trim() : value];
    const grouped = name.endsWith(":") && name.slice(0, -1);
    if (!grouped) for (const each of values.filter(Boolean)) query.append(name, each);
    else if (value && query.has(grouped)) query.set(grouped, `${query.get(grouped)}:${value}`);
  }
  return query;
}

/**
 * Options outlast the file that they were set for, so a closed fold must not hide that it has any.
 * @param {HTMLFormElement} form
 */
export function countOptionsInFolds(form) {
  for (const fold of form.querySelectorAll("details")) {
    const count = new Set(queryOf(fold).keys()).size;
    fold.querySelector("summary")?.setAttribute("data-set", count > 0 ? `${count} set` : "");
  }
}

/**
 * Removes a control's value that is no request field by itself.
 * @param {URLSearchParams} query
 * @param {string} name
 * @returns {string}
 */
export function take(query, name) {
  const value = query.get(name) ?? "";
  query.delete(name);
  return value;
}
