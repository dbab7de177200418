// The buttons that act on a monitor's alarm.
import { mayWrite } from "./abilities.js";
import { call, mayPass } from "./api.js";
import { button, element } from "./dom.js";
import { asSentence, idOf } from "./format.js";
import { hasFired, hasUnacknowledgedAlarm, tracksOf } from "./monitors.js";
import { patch } from "./patch.js";
import { requestRefresh } from "./refresh.js";

/** @typedef {import("./dom.js").Child} Child */
/** @typedef {import("./monitors.js").Monitor} Monitor */

const PATIENCE_MS = 5000;

/**
 * The last press of a button, until the alarms change. `error` is unset while it is on its way.
 * @type {{alarms: string, restart: boolean, error?: Error} | undefined}
 */
let attempt;

/** @type {(monitor: Monitor) => string} it changes when either button has had its effect */
const alarmsOf = (monitor) =>
  monitor.name +
  tracksOf(monitor).map((each) => [hasFired(each), each.acknowledged, each.warning].join());

/**
 * @param {boolean} serverIsBack whether it has answered since
 * @returns {Child} what has become of the attempt
 */
function attemptView(serverIsBack) {
  if (!attempt) return undefined;
  const { restart, error } = attempt;
  if (!error) return element("p.note", restart ? "Restarting…" : "Acknowledging…");
  const outcome = element("strong", restart ? "Not restarted. " : "Not acknowledged. ");
  return serverIsBack && mayPass(error)
    ? element("p.warning", outcome, "The server is back, so you can try again.")
    : element("p.problem", { role: "alert" }, outcome, asSentence(error.message));
}

/**
 * It draws its outcome itself, because no update succeeds during an outage.
 * @param {Monitor} monitor
 * @param {boolean} restart
 * @returns {Promise<void>}
 */
async function acknowledge(monitor, restart) {
  const question =
    `Restart ${idOf(monitor.name)}? This switches its alarms, shifts and warnings off, and they ` +
    "gather evidence afresh from the next window on.";
  if (restart && !confirm(question)) return;
  const outcome = /** @type {HTMLElement} */ (document.getElementById("alarm-outcome"));
  // The button is about to go, and would take the focus with it.
  document.getElementById("alarm-actions")?.focus();
  /** @type {NonNullable<typeof attempt>} */
  const own = (attempt = { alarms: alarmsOf(monitor), restart });
  patch(outcome, [attemptView(false)]);
  const options = { body: { restart }, signal: AbortSignal.timeout(PATIENCE_MS) };
  try {
    await call(`v1/${monitor.name}:acknowledge`, options);
    if (attempt === own) attempt = undefined;
  } catch (error) {
    own.error = /** @type {Error} */ (error);
    patch(outcome, [attemptView(false)]);
  }
  requestRefresh();
}

/**
 * @param {Monitor} monitor
 * @returns {Promise<Child[]>}
 */
async function offeredActions(monitor) {
  const tracks = tracksOf(monitor);
  if (!tracks.some((reading) => hasFired(reading) || reading.warning)) return [];
  if (!(await mayWrite())) {
    const words =
      "Your token may only read. To acknowledge or restart, sign in with one that may write.";
    return [element("p.note", words)];
  }
  // It stays once it is pressed, so that a second press does not land on Restart.
  const traits = { class: "main", disabled: !hasUnacknowledgedAlarm(monitor) };
  return [
    tracks.some(hasFired) && button("Acknowledge", () => acknowledge(monitor, false), traits),
    button("Restart", () => acknowledge(monitor, true)),
  ];
}

/**
 * @param {Monitor} monitor as the server has just described it
 * @returns {Promise<HTMLElement[]>}
 */
export async function alarmActions(monitor) {
  const actions = await offeredActions(monitor);
  if (attempt?.alarms !== alarmsOf(monitor)) attempt = undefined;
  return [
    element("div.actions", { id: "alarm-actions", tabindex: -1 }, ...actions),
    element("div.outcome", { id: "alarm-outcome" }, attemptView(true)),
  ];
}
