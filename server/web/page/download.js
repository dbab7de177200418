import { button } from "./dom.js";
import { asSentence } from "./format.js";

const URL_LIFE_MS = 60_000;
const BUSY_TEXT = "Preparing…";

/** @type {Set<string>} the names of the files that are on their way. It outlasts each update. */
const pending = new Set();

/**
 * A plain link could not carry the token, so the file is fetched first and then saved.
 * @param {string} text
 * @param {string} fileName
 * @param {() => Blob | Promise<Blob>} content
 * @returns {HTMLElement}
 */
export function downloadButton(text, fileName, content) {
  /** @type {(target: HTMLElement) => HTMLElement} */
  const showState = (target) => {
    target.setAttribute("aria-busy", String(pending.has(fileName)));
    return Object.assign(target, { textContent: pending.has(fileName) ? BUSY_TEXT : text });
  };
  /** @type {(event: MouseEvent) => Promise<void>} */
  const save = async (event) => {
    if (pending.has(fileName)) return;
    pending.add(fileName);
    const target = showState(/** @type {HTMLElement} */ (event.currentTarget));
    try {
      const href = URL.createObjectURL(await content());
      Object.assign(document.createElement("a"), { href, download: fileName }).click();
      setTimeout(() => URL.revokeObjectURL(href), URL_LIFE_MS);
    } catch (error) {
      alert(`${fileName} was not saved. ${asSentence(/** @type {Error} */ (error).message)}`);
    } finally {
      pending.delete(fileName);
      showState(target);
    }
  };
  return showState(button(text, save));
}
