// Paths are relative, so that the page works behind a proxy's prefix too.
import { token } from "./token.js";

/**
 * An error or a warning, cut at the request fields that it names.
 * @typedef {{parts: {text: string, field: string, value: string}[]}} Notice
 */

/** @typedef {{body?: Blob | object, signal?: AbortSignal}} CallOptions a body makes it a POST */

const LONGEST_READ_MS = 30_000;

export class ApiError extends Error {
  /** @param {{status: string, message: string, details?: Notice[]}} error */
  constructor(error) {
    super(error.message);
    this.status = error.status;
    this.notice = error.details?.[0];
  }
}

/**
 * @param {unknown} error
 * @param {string} status such as "NOT_FOUND"
 * @returns {boolean}
 */
export function hasStatus(error, status) {
  return error instanceof ApiError && error.status === status;
}

/**
 * @param {unknown} error
 * @returns {boolean} whether it is that of an outage, so that the same call may succeed later
 */
export function mayPass(error) {
  return ["NO_ANSWER", "UNAVAILABLE", "UNKNOWN"].some((status) => hasStatus(error, status));
}

/** @returns {never} */
function noAnswer() {
  throw new ApiError({ status: "NO_ANSWER", message: "The server does not answer." });
}

/**
 * @param {string} path
 * @param {CallOptions} options
 * @returns {Promise<Response>} one that succeeded
 */
async function send(path, { body, signal }) {
  const headers = new Headers(token() ? { Authorization: `Bearer ${token()}` } : {});
  const isFile = body instanceof Blob;
  if (body) headers.set("Content-Type", isFile ? "application/octet-stream" : "application/json");
  const method = body ? "POST" : "GET";
  const request = { method, headers, signal, body: isFile ? body : JSON.stringify(body) };
  const response = await fetch(path, request).catch(noAnswer);
  if (response.ok) return response;
  // A proxy's own error page is not in the server's form.
  const { error } = await response.json().catch(() => ({}));
  const message = `The request failed with HTTP status ${response.status}.`;
  throw new ApiError(error?.message ? error : { status: "UNKNOWN", message });
}

/**
 * @param {string} path
 * @param {CallOptions} [options]
 * @returns {Promise<any>} the response's JSON
 */
export async function call(path, options = { signal: AbortSignal.timeout(LONGEST_READ_MS) }) {
  return (await send(path, options)).json().catch(noAnswer);
}

/**
 * @param {string} path
 * @returns {Promise<Blob>}
 */
export async function fetchFile(path) {
  return (await send(path, {})).blob().catch(noAnswer);
}

/**
 * @param {string} name such as "models/spam"
 * @returns {Promise<any>} undefined if there is none of that name
 */
export async function find(name) {
  if (!/^[a-z]+\/[a-z\d][\w.-]{0,62}$/i.test(name)) return undefined;
  return call(`v1/${name}`).catch((error) => {
    if (!hasStatus(error, "NOT_FOUND")) throw error;
  });
}

/**
 * @param {string} collection such as "models"
 * @returns {Promise<any[]>} every page of its list
 */
export async function listPages(collection) {
  const pages = [];
  let next = "";
  do {
    const page = await call(
      `v1/${collection}?page_size=1000&page_token=${encodeURIComponent(next)}`,
    );
    pages.push(page);
    next = page.next_page_token;
  } while (next);
  return pages;
}
