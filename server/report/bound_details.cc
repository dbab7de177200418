#include "server/report/bound_details.h"

#include <array>
#include <cmath>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "core/base/rounding.h"
#include "core/base/status.h"
#include "proto/text/view_text.h"
#include "server/report/phrases.h"

namespace rankbound::server {
namespace {

// docs/certificates.md derives them, under the names on the left.
std::string TermInWords(const std::string& name) {
  static constexpr auto kWords = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"holdout_auc", "AUC on the held-out rows"},
      {"deviation", "allowance for chance"},
      {"positive_subjects", "subjects with a positive row"},
      {"negative_subjects", "subjects with a negative row"},
      {"bound_on_all_rows", "bound if equal rows are separate observations"},
      {"bound_without_repeats", "bound if they are copies"},
      {"empirical_loss", "loss on these rows"},
      {"complexity", "allowance for the model's complexity"},
      {"rademacher_average", "allowance for the choice of scorer"},
      {"confidence", "allowance for chance"},
      {"error_bound", "most that 1 - AUC can be"},
      {"norm_bound", "bound on the model's norm"},
      {"margin", "margin"},
      {"pair_distance_sum", "sum of the pairs' squared distances"},
      {"radius", "length of the longest row"},
      {"union_size", "choices that the confidence covers"},
      {"empirical_gibbs_risk", "loss of a randomised model on these rows"},
      {"divergence", "distance from the prior"},
      {"log_term", "allowance for chance, as a logarithm"},
      {"gibbs_risk_bound", "most that its true loss can be"},
      {"posterior_length", "length of the posterior's mean"},
      {"prior_length", "length of the prior's mean"},
      {"pairs_used", "pairs of rows counted"},
      {"auc", "the AUC"},
      {"roc_band", "the band around the ROC curve"},
      {"uniform_deviation", "the gap between these rows and the population"},
      {"rademacher_estimate", "the estimate of the complexity"},
      {"pair_sampling", "the sampling of pairs"},
  });
  for (const auto& [term, words] : kWords) {
    if (term == name) return std::string(words);
  }
  return absl::StrReplaceAll(name, {{"_", " "}});
}

std::string TermValueText(double value) {
  const bool is_count =
      (value == std::round(value) || std::abs(value) >= 1000) && std::abs(value) < 1e15;
  return is_count ? WithCommas(std::round(value)) : fmt::format("{:.4g}", value);
}

template <typename Bound>
void AddBoundSection(const std::string& title, const Bound& bound, Sections& sections) {
  TextRows rows = {
      {"AUC at least", LowerBoundText(bound.auc_lower_bound()) +
                           (bound.auc_lower_bound() > 0.5 ? "" : " (too weak to say anything)")},
      {"counted", ClassCountsText(bound.positive_count(), bound.negative_count())}};
  for (const v1::Term& term : bound.terms())
    rows.push_back({TermInWords(term.name()), TermValueText(term.value())});
  std::vector<std::string> shares;
  for (const v1::Term& share : bound.delta_spent())
    shares.push_back(fmt::format("{:.4g}% for {}", 100 * share.value(), TermInWords(share.name())));
  rows.push_back({"chance of failing", absl::StrJoin(shares, ", and ")});
  AddSection(fmt::format("{} ({})", title, bound.method()), FactTable(rows), sections);
}

}  // namespace

std::string BoundTitle(const std::string& method) {
  if (method.starts_with("theorem-6/")) return "Theorem 6";
  if (method.starts_with("equation-14/")) return "Equation 14";
  return method.starts_with("pac-bayes/") ? "PAC-Bayes" : method;
}

Sections BoundSections(const v1::Certificate& certificate, const TrainingBounds& bounds) {
  Sections sections;
  if (certificate.method().empty()) return sections;
  AddBoundSection("The terms of the certificate", certificate, sections);
  for (const v1::TrainingBound& bound : bounds) {
    if (bound.method() != certificate.method())
      AddBoundSection(BoundTitle(bound.method()) + ", from the training rows alone", bound,
                      sections);
  }
  if (!certificate.training_bounds_note().empty())
    sections.Add()->set_text(certificate.training_bounds_note());
  return sections;
}

std::string BoundDetailsOf(const v1::Certificate& certificate, const TrainingBounds& bounds) {
  return SectionsAsText(BoundSections(certificate, bounds));
}

}  // namespace rankbound::server
