import { element } from "./dom.js";

/** @typedef {import("./api.js").Notice} Notice */

/**
 * A field as the form shows it: a link that has its label, and leads to it.
 * @param {Notice["parts"][number]} part
 * @param {HTMLFormElement} form
 * @returns {(Node | string)[]}
 */
function fieldView({ text, field, value }, form) {
  const control = form.elements.namedItem(field);
  if (!(control instanceof HTMLInputElement || control instanceof HTMLSelectElement)) return [text];
  const link = element("button.field", control.labels?.[0].firstChild?.textContent?.trim() ?? field);
  link.addEventListener("click", () => {
    control.closest("details")?.setAttribute("open", "");
    control.focus();
  });
  if (!value || control.type === "checkbox") return [link];
  const options = control instanceof HTMLSelectElement ? [...control.options] : [];
  return [link, ` set to ${options.find((option) => option.value === value)?.text ?? value}`];
}

/**
 * @param {Notice} notice
 * @param {HTMLFormElement} form whose controls are named after request fields
 * @returns {(Node | string)[]}
 */
export function noticeView(notice, form) {
  return notice.parts.flatMap((part) => (part.field ? fieldView(part, form) : [part.text]));
}
