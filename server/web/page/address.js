// The part of the address after "#" says what is shown, as in #monitors/fraud?last=24.
import { requestRefresh } from "./refresh.js";

/**
 * @typedef {object} Address
 * @property {string} path such as "monitors/fraud", which is also the resource's name
 * @property {string} section such as "monitors"
 * @property {URLSearchParams} query
 */

/** These sections need no store. */
export const FORMS = ["evaluate", "compare", "drift"];
const SECTIONS = ["monitors", "models", "runs", ...FORMS];

/** @returns {URLSearchParams} */
export function currentQuery() {
  return new URLSearchParams(location.hash.split("?")[1]);
}

/**
 * @param {boolean} stateless
 * @returns {Address} the first section that the server has, if the address names none of them
 */
export function currentAddress(stateless) {
  const [place] = location.hash.slice(1).split("?");
  const [section, id] = place.split("/");
  const sections = stateless ? FORMS : SECTIONS;
  if (!sections.includes(section)) {
    return { path: sections[0], section: sections[0], query: new URLSearchParams() };
  }
  return { path: id ? place : section, section, query: currentQuery() };
}

/**
 * Changes what the present screen shows, without a new entry in the history.
 * @param {Record<string, string>} query empty values are left out
 */
export function setQuery(query) {
  const text = String(new URLSearchParams(Object.entries(query).filter(([, value]) => value)));
  history.replaceState(history.state, "", location.hash.split("?")[0] + (text && `?${text}`));
  requestRefresh();
}
