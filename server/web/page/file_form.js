// A form that sends a file to the server, with the result beside it.
import { mayPass } from "./api.js";
import { countOptionsInFolds, queryOf } from "./controls.js";
import { button, element } from "./dom.js";
import { chosenFile, filePicker, hasFile } from "./file_picker.js";
import { counted } from "./format.js";
import { problemView } from "./notice.js";
import { fillPickers, isReady } from "./pickers.js";
import { resultView } from "./result.js";

/**
 * @callback Send
 * @param {{query: URLSearchParams, file: File, form: HTMLFormElement, signal: AbortSignal}} request
 * @returns {Promise<import("./result.js").Result>}
 */

/**
 * @typedef {object} FormPlan
 * @property {string} verb on the button
 * @property {string} noun in the name of the report
 * @property {string} invitation for as long as there is no file
 * @property {HTMLElement[]} controls
 * @property {HTMLElement[]} folds
 * @property {Send} send
 */

const FIRST_RETRY_MS = 1000;

export class FileForm {
  #plan;
  #form;
  #submit;
  #output = element("div.output", { "aria-live": "polite" });
  /** @type {Map<string, AbortController>} by what each call is for */
  #calls = new Map();
  /** After a new file or a failure, until the pickers are filled. */
  #pickersLag = false;

  /** @param {FormPlan} plan */
  constructor(plan) {
    this.#plan = plan;
    const hint = "Several files make one table. The server does not keep them.";
    this.#submit = element("button.main", plan.verb);
    const parts = [filePicker("table", "File", hint), ...plan.controls, ...plan.folds];
    const form = element("form.card", ...parts, element("div.actions", this.#submit));
    this.#form = /** @type {HTMLFormElement} */ (form);
    form.addEventListener("input", () => this.#forgetResult());
    form.addEventListener("change", ({ target }) =>
      this.#follow(/** @type {HTMLInputElement} */ (target)),
    );
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (this.#pickersLag) this.#loadPickers();
      else this.#send();
    });
    // The browser cannot point at a control that is folded away.
    /** @type {(event: Event) => void} */
    const unfold = ({ target }) =>
      /** @type {Element} */ (target).closest("details")?.setAttribute("open", "");
    form.addEventListener("invalid", unfold, { capture: true });
    this.#say(plan.invitation);
    this.view = element("div.workbench", form, this.#output);
  }

  /**
   * On a phone the output is far below the form, so the button shows the work too.
   * @param {HTMLElement[]} views
   */
  #put(views) {
    this.#output.replaceChildren(...views);
    const isBusy = views[0].matches(".busy");
    this.#submit.textContent = isBusy ? views[0].textContent : this.#plan.verb;
    this.#submit.setAttribute("aria-busy", String(isBusy));
  }

  /** @param {string} words */
  #say(words) {
    this.#put([element("p.placeholder", words)]);
  }

  /** @param {HTMLElement[]} views */
  #show(views) {
    this.#put(views);
    views[0].scrollIntoView({ block: "nearest" });
  }

  /**
   * Abandons the earlier call with the same purpose, whose answer would be out of date.
   * @param {string} purpose
   * @returns {AbortSignal} for the next
   */
  #supersede(purpose) {
    this.#calls.get(purpose)?.abort();
    const controller = new AbortController();
    this.#calls.set(purpose, controller);
    return controller.signal;
  }

  /** A verdict must never stand beside options that it was not reached with. */
  #forgetResult() {
    countOptionsInFolds(this.#form);
    this.#supersede("result");
    // A problem stays, because the reader is probably acting on it.
    if (!this.#pickersLag && this.#output.querySelector(".card, .busy")) {
      this.#say(`The input has changed. Press ${this.#plan.verb} for a new result.`);
    }
  }

  /** @param {HTMLInputElement | HTMLSelectElement} control that has changed */
  #follow(control) {
    // A text field reports its change late, when Enter may already have sent the form.
    if (control.type !== "text") this.#forgetResult();
    if (control.type === "file") this.#pickersLag = true;
    if (control.type !== "text" || control.validity.valid) this.#loadPickers();
  }

  /** @param {number} [retryMs] how long to wait before the next attempt, should this one fail */
  async #loadPickers(retryMs = FIRST_RETRY_MS) {
    if (!hasFile(this.#form, "table")) return;
    const signal = this.#supersede("pickers");
    if (this.#pickersLag) this.#put([element("p.placeholder.busy", "Reading the file…")]);
    try {
      const listed = await fillPickers(this.#form, signal);
      countOptionsInFolds(this.#form);
      if (this.#pickersLag && !signal.aborted) this.#begin(listed);
    } catch (error) {
      if (signal.aborted) return;
      this.#pickersLag = true;
      this.#supersede("result");
      const again = button("Read the file again", () => this.#loadPickers());
      this.#show([problemView(/** @type {Error} */ (error), this.#form), again]);
      const retry = () => signal.aborted || this.#loadPickers(2 * retryMs);
      if (mayPass(error)) setTimeout(retry, retryMs);
    }
  }

  /** @param {import("./pickers.js").Columns} listed */
  #begin({ columns, row_count }) {
    this.#pickersLag = false;
    const size = `${counted(row_count, "row")} and ${counted(columns.length, "column")}`;
    this.#say(`The file has ${size}. Fill in the form, and press ${this.#plan.verb}.`);
    if (isReady(this.#form)) this.#send();
  }

  async #send() {
    const form = this.#form;
    const signal = this.#supersede("result");
    this.#show([element("p.placeholder.busy", "Working…")]);
    try {
      const file = await chosenFile(form, "table");
      const query = queryOf(form);
      query.set("file_name", file.name);
      query.set("report", "true");
      const result = await this.#plan.send({ query, file, form, signal });
      const reportName = `${file.name.replace(/(\.[a-z]\w*)+\b/gi, "")}-${this.#plan.noun}`;
      if (!signal.aborted) this.#show(resultView(result, form, reportName));
    } catch (error) {
      if (!signal.aborted) this.#show([problemView(/** @type {Error} */ (error), form)]);
    }
  }
}
