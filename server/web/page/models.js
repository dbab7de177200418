import { listAll } from "./api.js";
import { bullets, element, folded, roundedDown, table, withCommas } from "./dom.js";

/**
 * @typedef {object} Certificate
 * @property {number} auc_lower_bound
 * @property {number} confidence
 * @property {string} method
 * @property {string} model_digest
 * @property {number} positive_count
 * @property {number} negative_count
 * @property {string[]} assumptions
 */

/**
 * @typedef {object} Model
 * @property {string} name
 * @property {string} summary
 * @property {string} digest
 * @property {Certificate} [certificate]
 * @property {boolean} certificate_imported
 */

/**
 * @param {Model} model
 * @returns {HTMLElement}
 */
function certificateBadge({ certificate, digest, certificate_imported }) {
  if (certificate?.model_digest !== digest) return element("span.badge.plain", "no certificate");
  const claim = `AUC at least ${roundedDown(certificate.auc_lower_bound)}`;
  if (certificate_imported) return element("span.badge.plain", `${claim}, as imported`);
  return element(certificate.auc_lower_bound > 0.5 ? "span.badge" : "span.badge.plain", claim);
}

/**
 * @param {Certificate} certificate
 * @returns {HTMLElement}
 */
function certificateDetails(certificate) {
  const facts = [
    certificate.method,
    `${+(100 * certificate.confidence).toFixed(6)}%`,
    withCommas(certificate.positive_count),
    withCommas(certificate.negative_count),
  ];
  return folded(
    "The certificate and what it assumes",
    table(["Method", "Confidence", "Positives", "Negatives"], [facts]),
    bullets(certificate.assumptions),
    element("p.note", `Model ${certificate.model_digest}`),
  );
}

/**
 * @param {Model} model
 * @returns {HTMLElement}
 */
function modelCard(model) {
  const card = element(
    "article.card",
    element("div.title", element("h3", model.name), certificateBadge(model)),
    element("p", model.summary),
    model.certificate ? certificateDetails(model.certificate) : "",
  );
  card.dataset.name = model.name;
  return card;
}

/** @returns {Promise<HTMLElement[]>} */
export async function modelCards() {
  /** @type {Model[]} */
  const models = await listAll("models");
  if (models.length > 0) return models.map(modelCard);
  return [element("p.note", "None yet. Train one with ", element("code", "rankbound train --server"))];
}
