// The reports that the server writes in HTML, to show and to download.
import { element } from "./dom.js";
import { downloadButton } from "./download.js";
import { flagOf } from "./flags.js";

/** On a screen, the card above the report already has its opening. */
const SHOWN_STYLE =
  "@media screen { h1, .lead, .warnings { display: none } body { margin: 0 auto 1rem } }";

/**
 * @param {string} html
 * @returns {Document} with the command's flags in place of the request fields
 */
function parsed(html) {
  const report = new DOMParser().parseFromString(html, "text/html");
  for (const code of report.querySelectorAll("code")) {
    const [field, ...value] = (code.textContent ?? "").split("=");
    code.textContent = flagOf(field, value.join("="));
  }
  return report;
}

/**
 * It is no frame, which would be printed cut off and would swallow a dropped file. The shadow root
 * keeps the two styles apart, and the page's content security policy lets no script of it run.
 * @param {string} html
 * @returns {HTMLElement}
 */
export function reportView(html) {
  const { head, body } = parsed(html);
  const host = element("section.report", { "aria-label": "Report" });
  const styles = [...head.querySelectorAll("style"), element("style", SHOWN_STYLE)];
  host.attachShadow({ mode: "open" }).append(...styles, body);
  return host;
}

/**
 * @param {string} name of the file, without ".html"
 * @param {() => string | Promise<string>} html
 * @returns {HTMLElement}
 */
export function reportButton(name, html) {
  return downloadButton("Download the report", `${name}.html`, async () => {
    const page = parsed(await html()).documentElement.outerHTML;
    return new Blob(["<!DOCTYPE html>\n", page], { type: "text/html" });
  });
}
