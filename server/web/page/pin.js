// The window that the reader has pinned in a monitor's charts. It is kept in the address, so a link
// shares it.
import { currentQuery, setQuery } from "./address.js";
import { timeOfText } from "./time_range.js";

/** @returns {number | undefined} its start, in milliseconds since 1970 */
export function pinnedWindow() {
  return timeOfText(currentQuery().get("window") ?? "");
}

/** @returns {string} the segment or the version in whose chart it was pinned, if any */
export function pinnedTrack() {
  return currentQuery().get("in") ?? "";
}

/**
 * @param {string} start of the window, in RFC 3339. Empty to go back to following the newest.
 * @param {string} track
 */
export function pinWindow(start, track) {
  const others = Object.fromEntries(currentQuery());
  setQuery({ ...others, window: start.replace("Z", ""), in: start && track });
}
