// Choosing files, by a dialog or by dropping them. Several files are the parts of one table.
import { FORMS } from "./address.js";
import { labelled } from "./controls.js";
import { byId, element } from "./dom.js";
import { counted } from "./format.js";
import { tarOf } from "./tar.js";

/**
 * @typedef {object} Choice
 * @property {File[]} parts
 * @property {Promise<string | undefined>[]} endings of the parts, when they were chosen
 * @property {File} table
 */

const ENDING_BYTES = 4096;

/**
 * An input is emptied at once, because choosing the file that it holds would not count as a change.
 * @type {WeakMap<Element, Choice>} by the input
 */
const choices = new WeakMap();

/**
 * @param {File} file
 * @returns {Promise<string | undefined>} undefined if it cannot be read
 */
function endingOf(file) {
  const ending = file.slice(-ENDING_BYTES).arrayBuffer();
  return ending.then((bytes) => new Uint8Array(bytes).join()).catch(() => undefined);
}

/**
 * @param {File[]} parts
 * @returns {File}
 */
function tableOf(parts) {
  const [first, ...others] = parts;
  if (others.length === 0) return first;
  const rest = others.length === 1 ? others[0].name : counted(others.length, "other file");
  return new File(tarOf(parts), `${first.name} and ${rest}`);
}

/**
 * @param {string} name
 * @param {string} label
 * @param {string} hint
 * @returns {HTMLElement}
 */
export function filePicker(name, label, hint) {
  const traits = { name, type: "file", multiple: true, required: true };
  const input = /** @type {HTMLInputElement} */ (element("input", traits));
  const chosen = element("output", "Choose or drop a file");
  input.addEventListener("change", () => {
    const parts = [...(input.files ?? [])];
    if (parts.length === 0) return;
    const table = tableOf(parts);
    choices.set(input, { parts, endings: parts.map(endingOf), table });
    chosen.textContent = table.name + (parts.length > 1 ? ", as one table" : "");
    Object.assign(input, { value: "", required: false, title: table.name });
  });
  const picker = labelled(label, input, hint);
  picker.classList.add("drop");
  input.after(chosen);
  return picker;
}

/** @type {(form: HTMLFormElement, name: string) => Choice | undefined} */
const choiceIn = (form, name) => choices.get(form.querySelector(`[name=${name}]:enabled`) ?? form);

/** @type {(form: HTMLFormElement, name: string) => boolean} */
export const hasFile = (form, name) => choiceIn(form, name) !== undefined;

/**
 * Chromium refuses to read a file that has changed since it was chosen. Firefox would cut it off at
 * its earlier size, so the bytes that it ended with must still be there.
 * @param {HTMLFormElement} form
 * @param {string} name of a file picker
 * @returns {Promise<File>} the same object until the reader chooses again
 */
export async function chosenFile(form, name) {
  const choice = choiceIn(form, name);
  if (!choice) throw new Error("Choose a file.");
  for (const [place, part] of choice.parts.entries()) {
    const ending = await endingOf(part);
    if (ending === undefined || ending !== (await choice.endings[place])) {
      throw new Error(
        `The file ${part.name} has changed or moved since you chose it, or is a folder. ` +
          "Choose it again; your options are kept.",
      );
    }
  }
  return choice.table;
}

/** A file dropped anywhere goes to a form. It would otherwise replace the page. */
export function acceptDrops() {
  for (const kind of ["dragenter", "dragover"])
    document.addEventListener(kind, (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    if (!event.dataTransfer?.files.length) return;
    const section = FORMS.find((id) => !byId(id).hidden) ?? FORMS[0];
    const box = /** @type {Element} */ (event.target).closest(".drop") ?? byId(section);
    const input = /** @type {HTMLInputElement} */ (box.querySelector("[type=file]"));
    location.hash = section;
    input.files = event.dataTransfer.files;
    input.dispatchEvent(new Event("change", { bubbles: true }));
  });
}
