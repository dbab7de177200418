// The buttons that act on a monitor's alarm.
import { mayWrite } from "./abilities.js";
import { call } from "./api.js";
import { button, element } from "./dom.js";
import { idOf } from "./format.js";
import { hasFired, hasUnacknowledgedAlarm, tracksOf } from "./monitors.js";
import { problemView } from "./notice.js";
import { requestRefresh } from "./refresh.js";

/** @type {Map<string, Error>} why the last action failed, by the monitor's name */
const failures = new Map();

/**
 * @param {string} name
 * @param {boolean} restart
 * @returns {Promise<void>}
 */
async function acknowledge(name, restart) {
  const question =
    `Restart ${idOf(name)}? This switches its alarms, shifts and warnings off, and they gather ` +
    "evidence afresh from the next window on.";
  if (restart && !confirm(question)) return;
  // The button is about to go, and would take the focus with it.
  document.getElementById("alarm-actions")?.focus();
  failures.delete(name);
  await call(`v1/${name}:acknowledge`, { body: { restart } }).catch((error) =>
    failures.set(name, error),
  );
  requestRefresh();
}

/**
 * @param {import("./monitors.js").Monitor} monitor
 * @returns {Promise<import("./dom.js").Child[]>}
 */
async function offeredActions(monitor) {
  const { name } = monitor;
  if (!tracksOf(monitor).some((reading) => hasFired(reading) || reading.warning)) return [];
  if (!(await mayWrite())) {
    return [
      element(
        "p.note",
        "Your token may only read. To acknowledge or restart, sign in with one that may write.",
      ),
    ];
  }
  const failure = failures.get(name);
  return [
    hasUnacknowledgedAlarm(monitor) &&
      button("Acknowledge", () => acknowledge(name, false), { class: "main" }),
    button("Restart", () => acknowledge(name, true)),
    failure && problemView(failure),
  ];
}

/**
 * @param {import("./monitors.js").Monitor} monitor
 * @returns {Promise<HTMLElement>}
 */
export async function alarmActions(monitor) {
  return element(
    "div.actions",
    { id: "alarm-actions", tabindex: -1 },
    ...(await offeredActions(monitor)),
  );
}
