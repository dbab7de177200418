import { element } from "./dom.js";

const LEGEND = {
  recent: "recent AUC",
  estimate: "AUC so far, with its band",
  dot: "a window, with its interval",
  hollow: "provisional, or with selective labels",
  waiting: "waiting for labels",
  alarmed: "alarm or score shift",
};

/**
 * @param {string[]} challengers
 * @returns {HTMLElement}
 */
export function legendView(challengers) {
  const rivals = challengers.map((name, place) => [
    `challenger.rival-${place}`,
    `challenger ${name}: the recent AUC plus its lead`,
  ]);
  const entries = [...Object.entries(LEGEND), ...rivals].map(([kind, text]) =>
    element("li", element(`i.${kind}`), text),
  );
  return element("ul.legend", ...entries);
}
