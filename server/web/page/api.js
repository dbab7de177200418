/**
 * An error or a warning, cut at the request fields that it names.
 * @typedef {{parts: {text: string, field: string, value: string}[]}} Notice
 */

export class ApiError extends Error {
  /** @param {{status: string, message: string, details: Notice[]}} error */
  constructor(error) {
    super(error.message);
    this.status = error.status;
    /** @type {Notice | undefined} */
    this.notice = error.details[0];
  }
}

/**
 * Keeps the token for this tab alone.
 * @param {string} token
 */
export function setToken(token) {
  sessionStorage.setItem("token", token.trim());
}

/**
 * @param {string} path relative, so that the page works behind a proxy's prefix too
 * @param {Blob} [file] to post
 * @returns {Promise<any>} the response's JSON
 */
export async function call(path, file) {
  const headers = new Headers(file ? { "Content-Type": "application/octet-stream" } : {});
  const token = sessionStorage.getItem("token");
  if (token) headers.set("Authorization", `Bearer ${token}`);
  const response = await fetch(path, { method: file ? "POST" : "GET", headers, body: file });
  const json = await response.json();
  if (!response.ok) throw new ApiError(json.error);
  return json;
}

/**
 * @param {string} collection such as "models"
 * @returns {Promise<any[]>} the items of every page
 */
export async function listAll(collection) {
  const items = [];
  let token = "";
  do {
    const page = await call(`v1/${collection}?page_token=${encodeURIComponent(token)}`);
    items.push(...page[collection]);
    token = page.next_page_token;
  } while (token);
  return items;
}
