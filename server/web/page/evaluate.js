import { call } from "./api.js";
import { byId, element } from "./dom.js";
import { noticeView } from "./notice.js";

/** @typedef {import("./api.js").Notice} Notice */

const form = /** @type {HTMLFormElement} */ (byId("evaluate-form"));
const picker = /** @type {HTMLInputElement} */ (byId("file"));
let latestAttempt = 0;

/**
 * @param {{summary: string, report_html: string, warning_details: Notice[]}} response
 * @returns {HTMLElement[]}
 */
function reportView({ summary, report_html, warning_details }) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([report_html], { type: "text/html" }));
  link.download = "report.html";
  link.textContent = "Save the report";
  const frame = document.createElement("iframe");
  frame.title = "Report";
  frame.setAttribute("sandbox", "");
  frame.srcdoc = report_html;
  const warnings = warning_details.map((notice) => element("p.warning", ...noticeView(notice, form)));
  return [element("p", `${summary} `, link), ...warnings, frame];
}

/** @returns {Promise<void>} */
async function evaluate() {
  const file = picker.files?.[0];
  if (!file) return picker.click();
  const query = new URLSearchParams({ report: "true" });
  new FormData(form).forEach((value, name) => value && query.set(name, String(value)));
  const attempt = ++latestAttempt;
  byId("result").replaceChildren(element("p.note", `Evaluating ${file.name}`));
  const view = await call(`v1/evaluate?${query}`, file).then(reportView, (error) => [
    element("p.problem", ...(error.notice ? noticeView(error.notice, form) : [error.message])),
  ]);
  if (attempt === latestAttempt) byId("result").replaceChildren(...view);
}

export function startEvaluateForm() {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    evaluate();
  });
  picker.addEventListener("change", evaluate);
  // On the whole document: a file dropped beside the box would otherwise replace the page.
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    byId("drop").classList.add("over");
  });
  document.addEventListener("dragleave", () => byId("drop").classList.remove("over"));
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    byId("drop").classList.remove("over");
    if (!event.dataTransfer?.files.length) return;
    picker.files = event.dataTransfer.files;
    byId("evaluate").scrollIntoView();
    evaluate();
  });
}
