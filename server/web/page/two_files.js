// A body holds one file, so two go inside a request in JSON.
import { chosenFile } from "./file_picker.js";

/**
 * @param {File} file
 * @returns {Promise<string>}
 */
function base64Of(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => {
      const url = String(reader.result ?? "");
      if (url) resolve(url.slice(url.indexOf(",") + 1));
      else reject(new Error(`The file ${file.name} is too large for the page; use the command.`));
    };
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

/**
 * @param {File} file
 * @param {HTMLFormElement} form with a picker for the baseline
 * @returns {Promise<object>}
 */
export async function withBaseline(file, form) {
  const baseline = await chosenFile(form, "baseline");
  return {
    table: { data: await base64Of(file) },
    baseline: { data: await base64Of(baseline), file_name: baseline.name },
  };
}
