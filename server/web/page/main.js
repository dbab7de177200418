import { ApiError, setToken } from "./api.js";
import { byId, showCards } from "./dom.js";
import { startEvaluateForm } from "./evaluate.js";
import { modelCards } from "./models.js";
import { monitorCards } from "./monitors.js";

const REFRESH_MS = 2000;

/** @returns {Promise<boolean>} whether it is worth asking again */
async function refresh() {
  try {
    const [monitors, models] = await Promise.all([monitorCards(), modelCards()]);
    showCards(byId("monitor-list"), monitors);
    showCards(byId("model-list"), models);
    byId("problem").hidden = byId("sign-in").hidden = true;
    return true;
  } catch (error) {
    const status = error instanceof ApiError ? error.status : "";
    const stateless = status === "FAILED_PRECONDITION";
    byId("monitors").hidden = byId("models").hidden = stateless;
    byId("sign-in").hidden = status !== "UNAUTHENTICATED";
    byId("problem").hidden = stateless;
    byId("problem").textContent =
      error instanceof ApiError
        ? error.message
        : "The server does not answer. What is shown may be out of date.";
    return !stateless && status !== "UNAUTHENTICATED";
  }
}

/** @returns {Promise<void>} */
async function keepFresh() {
  while (document.hidden || (await refresh())) {
    await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
  }
}

byId("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  setToken(/** @type {HTMLInputElement} */ (byId("token")).value);
  byId("sign-in").hidden = true;
  keepFresh();
});
startEvaluateForm();
keepFresh();
