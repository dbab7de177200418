// Errors, warnings and advice. Each request field that they name is spelled as a form's own label,
// or else as the command's flag.
import { ApiError } from "./api.js";
import { button, element } from "./dom.js";
import { flagOf } from "./flags.js";
import { asSentence } from "./format.js";

/** @typedef {import("./api.js").Notice} Notice */
/** @typedef {import("./dom.js").Child} Child */

/**
 * @param {string} field
 * @param {boolean} isAboutBaseline
 * @param {HTMLFormElement} [form]
 * @returns {Element | undefined}
 */
function controlOf(field, isAboutBaseline, form) {
  const controls = [...(form?.querySelectorAll(`[name="${CSS.escape(field)}"]:enabled`) ?? [])];
  const own = controls.find((each) => isAboutBaseline && each.matches("[data-columns=baseline]"));
  return own ?? controls[0];
}

/**
 * @param {{field: string, value: string}} part
 * @param {Element} [control]
 * @returns {Child[]} a link that has the control's label and leads to it, or else the flag
 */
function fieldView({ field, value }, control) {
  if (!(control instanceof HTMLInputElement || control instanceof HTMLSelectElement)) {
    return [element("code", flagOf(field, value))];
  }
  const goThere = () => {
    control.closest("details")?.setAttribute("open", "");
    control.focus();
  };
  const link = button(control.labels?.[0].textContent ?? field, goThere, { class: "field" });
  if (!value || control.type === "checkbox") return [link];
  const options = control instanceof HTMLSelectElement ? [...control.options] : [];
  return [link, ` set to “${options.find((option) => option.value === value)?.text ?? value}”`];
}

/**
 * @param {Notice} notice
 * @param {HTMLFormElement} [form] whose controls are named after request fields
 * @returns {Child[]}
 */
export function noticeView({ parts }, form) {
  const isAboutBaseline = parts[1]?.field === "baseline";
  const words = parts.flatMap((part, index) => {
    if (part.field) return fieldView(part, controlOf(part.field, isAboutBaseline, form));
    return index === 0 ? part.text.charAt(0).toUpperCase() + part.text.slice(1) : part.text;
  });
  return /[.?]$/.test(parts.at(-1)?.text ?? "") ? words : [...words, "."];
}

/**
 * The same for text that the server has not cut into parts.
 * @param {string} text with fields in backticks. What stands in double quotes is a user's own.
 * @param {HTMLFormElement} [form]
 * @returns {Child[]}
 */
export function adviceView(text, form) {
  return text.split(/("[^"]*"|`[a-z\d_]+(?:=[\w.-]+)?`)/).flatMap((piece, index) => {
    if (index % 2 === 0 || piece.startsWith('"')) return piece;
    const [field, value = ""] = piece.slice(1, -1).split("=");
    return fieldView({ field, value }, controlOf(field, false, form));
  });
}

/**
 * @param {{warnings?: string[], warning_details?: Notice[]}} response
 * @param {HTMLFormElement} [form]
 * @returns {HTMLElement[]}
 */
export function warningViews({ warnings = [], warning_details = [] }, form) {
  return warnings.map((text, index) => {
    const notice = warning_details[index];
    const words = notice ? noticeView(notice, form) : adviceView(text, form);
    return element("p.warning", element("strong", "Warning. "), ...words);
  });
}

/**
 * @param {Error} error
 * @param {HTMLFormElement} [form]
 * @returns {HTMLElement}
 */
export function problemView(error, form) {
  const notice = error instanceof ApiError && error.notice;
  const words = notice ? noticeView(notice, form) : [asSentence(error.message)];
  return element("p.problem", { role: "alert" }, ...words);
}
