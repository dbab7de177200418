import { call, listAll } from "./api.js";
import { element } from "./dom.js";
import { cardOf } from "./view.js";

/** @typedef {import("./api.js").ApiError} ApiError */
/** @typedef {import("./view.js").Resource} Model */

/**
 * A list leaves out each model's sections. They are fetched again only when its entry changes.
 * @type {Map<string, Model>} by the JSON of that entry
 */
let fetched = new Map();

/**
 * @param {Model} entry
 * @returns {Promise<[string, Model]>}
 */
async function withSections(entry) {
  const key = JSON.stringify(entry);
  /** @type {(error: ApiError) => Model} */
  const ifJustDeleted = (error) => {
    if (error.status !== "NOT_FOUND") throw error;
    return entry;
  };
  return [key, fetched.get(key) ?? (await call(`v1/${entry.name}`).catch(ifJustDeleted))];
}

/** @returns {Promise<HTMLElement[]>} */
export async function modelCards() {
  fetched = new Map(await Promise.all((await listAll("models")).map(withSections)));
  if (fetched.size > 0) return [...fetched.values()].map((model) => cardOf(model));
  return [element("p.note", "None yet. Train one with ", element("code", "rankbound train --server"))];
}
