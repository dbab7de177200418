// Keeps the reader's place for the Back button. The browser cannot, because a screen is still empty
// at the moment when it tries.

history.scrollRestoration = "manual";

/** @type {Map<string, {top: number, next: string}>} how each screen was left, by its path */
const departures = new Map();

/** @type {{top: number, next: string} | undefined} */
let wanted;
let isArriving = false;

/**
 * Call it while the earlier screen is still there.
 * @param {string} from a path
 * @param {string} to
 */
export function notePlace(from, to) {
  departures.set(from, { top: scrollY, next: to });
  // Only an entry of the history that was shown before has a state.
  wanted = history.state ? departures.get(to) : undefined;
  isArriving = true;
  history.replaceState("shown", "");
}

/** Call it after each drawing. A screen that is new to the reader may mark where to land. */
export function goToPlace() {
  if (!isArriving) return;
  isArriving = false;
  if (!wanted) return document.querySelector("[data-landing]")?.scrollIntoView();
  scrollTo(0, wanted.top);
  const link = document.querySelector(`main a[href="#${CSS.escape(wanted.next)}"]`);
  if (link instanceof HTMLElement) link.focus({ preventScroll: true });
}
