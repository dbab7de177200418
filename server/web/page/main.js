// Shows the screen that the address names, and keeps it up to date.
import { isStateless } from "./abilities.js";
import { currentAddress, FORMS } from "./address.js";
import { hasStatus } from "./api.js";
import { compareForm } from "./compare.js";
import { byId } from "./dom.js";
import { driftForm } from "./drift.js";
import { evaluateForm } from "./evaluate.js";
import { acceptDrops } from "./file_picker.js";
import { showContact, showFault, showPlace } from "./header.js";
import { modelScreen, modelsScreen } from "./models.js";
import { cautionOf, monitorScreen } from "./monitor.js";
import { fetchMonitors, monitorsScreen, urgentCount } from "./monitors.js";
import { patchInPlace } from "./patch.js";
import { notePlace, goToPlace } from "./place.js";
import { onRefreshRequest } from "./refresh.js";
import { runScreen, runsScreen } from "./runs.js";
import { showSignIn, startSignIn } from "./sign_in.js";

/** @typedef {import("./address.js").Address} Address */
/** @typedef {import("./monitors.js").Monitors} Monitors */

const REFRESH_MS = 2000;
const HIDDEN_REFRESH_MS = 15_000; // A tab in the background still shows the count in its title.
const PATIENCE_MS = 4000;

let stateless = false;
let shownPath = "";
let hasFollowedLink = false;
let latestAttempt = 0;
let timer = 0;

/**
 * @param {Address} address
 * @param {Monitors} monitors
 * @returns {Promise<import("./dom.js").Child[]>}
 */
async function liveScreen({ path, section, query }, monitors) {
  const isList = path === section;
  switch (section) {
    case "monitors":
      return isList ? monitorsScreen(monitors) : monitorScreen(path, query, monitors);
    case "models":
      return isList ? modelsScreen() : modelScreen(path);
    case "runs":
      return isList ? runsScreen() : runScreen(path);
    default:
      return [];
  }
}

/** @returns {Address} */
function enterAddress() {
  const address = currentAddress(stateless);
  if (address.path === shownPath && !hasFollowedLink) return address;
  hasFollowedLink = false;
  notePlace(shownPath, address.path);
  showPlace(address);
  byId("live").replaceChildren();
  for (const form of FORMS) byId(form).hidden = address.section !== form;
  if (shownPath) byId("main").focus({ preventScroll: true });
  scrollTo(0, 0);
  shownPath = address.path;
  return address;
}

/**
 * @param {() => boolean} isLatest false once a later attempt has begun
 * @returns {Promise<void>}
 */
async function update(isLatest) {
  enterAddress();
  stateless = await isStateless();
  document.body.classList.toggle("stateless", stateless);
  const address = enterAddress();
  const monitors = stateless ? undefined : await fetchMonitors();
  const screen = monitors ? await liveScreen(address, monitors) : [];
  if (!isLatest()) return;
  patchInPlace(byId("live"), screen);
  showSignIn(false);
  goToPlace();
  showContact(
    monitors && { urgentCount: urgentCount(monitors), caution: cautionOf(address.path, monitors) },
  );
}

/** @returns {Promise<void>} */
async function refresh() {
  const attempt = ++latestAttempt;
  const isLatest = () => attempt === latestAttempt;
  clearTimeout(timer);
  // A frozen server leaves the request open, and so gives no error.
  timer = setTimeout(() => showFault("The server is slow to answer, or frozen."), PATIENCE_MS);
  const error = await update(isLatest).catch((/** @type {Error} */ failure) => failure);
  if (!isLatest()) return;
  clearTimeout(timer);
  if (hasStatus(error, "UNAUTHENTICATED")) {
    showContact();
    return showSignIn(true);
  }
  if (error) showFault(error.message);
  if (!stateless) timer = setTimeout(refresh, document.hidden ? HIDDEN_REFRESH_MS : REFRESH_MS);
}

byId("evaluate").append(evaluateForm());
byId("compare").append(compareForm());
byId("drift").append(driftForm());
acceptDrops();
startSignIn(refresh);
onRefreshRequest(refresh);
window.addEventListener("hashchange", () => {
  hasFollowedLink = true;
  refresh();
});
document.addEventListener("visibilitychange", refresh);
refresh();
