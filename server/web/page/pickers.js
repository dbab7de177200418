// Fills a form's pickers from its files. The server reads a file; the page never does.
import { call } from "./api.js";
import { queryOf } from "./controls.js";
import { chosenFile, hasFile } from "./file_picker.js";

/**
 * @typedef {object} Columns
 * @property {string[]} columns
 * @property {string} label
 * @property {string} score
 * @property {string[]} values
 * @property {number} row_count
 */

/** @type {WeakMap<File, Map<string, Promise<Columns>>>} by the query. Each costs an upload. */
const listings = new WeakMap();

/** @type {(form: HTMLFormElement, selector: string) => HTMLSelectElement[]} */
const pickersOf = (form, selector) =>
  /** @type {HTMLSelectElement[]} */ ([...form.querySelectorAll(selector)]);

/**
 * @param {HTMLFormElement} form
 * @param {string} fileName of a file picker
 * @param {string} [valuesColumn] by default the usual label
 * @returns {Promise<Columns>}
 */
async function listColumns(form, fileName, valuesColumn) {
  const query = queryOf(/** @type {Element} */ (form.querySelector(".reading")));
  if (valuesColumn) query.set("values_column", valuesColumn);
  const body = await chosenFile(form, fileName);
  const known = listings.get(body) ?? new Map();
  const path = `v1/columns?${query}`;
  const listing = known.get(path) ?? call(path, { body });
  listings.set(body, known.set(path, listing));
  listing.catch(() => known.delete(path));
  return listing;
}

/**
 * Keeps the reader's choice, if it is still on offer.
 * @param {HTMLSelectElement} picker
 * @param {string[]} values
 * @param {string} [guess] for a picker that has no choice once its options have changed
 */
function offer(picker, values, guess = "") {
  const wanted = values.filter(Boolean);
  const offered = [...picker.options].slice(1).map((option) => option.value);
  if (JSON.stringify(offered) === JSON.stringify(wanted)) return;
  const chosen = values.includes(picker.value) ? picker.value : "";
  picker.length = 1;
  for (const value of wanted) picker.add(new Option(value, value));
  picker.value = chosen || guess;
}

/**
 * @param {HTMLSelectElement} picker
 * @param {Columns} listed
 */
function offerColumns(picker, listed) {
  const { guess, usual } = picker.dataset;
  offer(picker, listed.columns, guess === "score" ? listed.score : "");
  if (usual !== "label" && usual !== "score") return;
  // It stays unnamed. To name it would be to answer the server's question, should it have one.
  picker.dataset.found = listed[usual];
  picker.options[0].text = listed[usual] ? `${listed[usual]} (found by its name)` : "none";
}

/**
 * @param {HTMLFormElement} form
 * @param {string} field that names a column
 * @param {Columns} listed
 * @returns {Promise<string[]>} that column's values, in order
 */
async function valuesOf(form, field, listed) {
  const column = queryOf(form).get(field) ?? (field === "label" ? listed.label : "");
  if (!column) return [];
  const { values } = column === listed.label ? listed : await listColumns(form, "table", column);
  return [...values].sort(new Intl.Collator("en", { numeric: true }).compare);
}

/**
 * Brings every picker up to date with the files and with the other controls.
 * @param {HTMLFormElement} form
 * @param {AbortSignal} signal stops it from changing any more of them
 * @returns {Promise<Columns>} of the first file
 */
export async function fillPickers(form, signal) {
  /** @type {(fileName: string) => Promise<Columns>} */
  const fillColumns = async (fileName) => {
    const columns = await listColumns(form, fileName);
    signal.throwIfAborted();
    for (const each of pickersOf(form, `[data-columns=${fileName}]`)) offerColumns(each, columns);
    return columns;
  };
  const listed = await fillColumns("table");
  for (const picker of pickersOf(form, "[data-values-of]:enabled")) {
    const values = await valuesOf(form, picker.dataset.valuesOf ?? "", listed);
    signal.throwIfAborted();
    offer(picker, values);
  }
  if (form.querySelector("[data-columns=baseline]") && hasFile(form, "baseline"))
    await fillColumns("baseline");
  return listed;
}

/**
 * @param {HTMLFormElement} form
 * @returns {boolean} whether it has all that a first result needs
 */
export function isReady(form) {
  const needed = pickersOf(form, "[data-needed]:enabled");
  return form.matches(":valid") && needed.every((each) => each.value || each.dataset.found);
}
