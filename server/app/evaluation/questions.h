#ifndef RANKBOUND_SERVER_APP_EVALUATION_QUESTIONS_H_
#define RANKBOUND_SERVER_APP_EVALUATION_QUESTIONS_H_

#include <map>
#include <string>

#include <algorithm>
#include <vector>
#include "absl/status/statusor.h"
#include "rankbound/v1/evaluation.pb.h"
#include "server/app/common/gates.h"
#include "server/app/evaluation/asked_figures.h"
#include "server/app/evaluation/figure_message.h"

namespace rankbound::server {

// A gate on it is also one on each bin of the calibration table.
inline constexpr char kCalibrationRatio[] = "observed_over_expected";

// What a request asks about each figure: its confidence, and its gates by `at_least` and `require`.
class Questions {
 public:
  static absl::StatusOr<Questions> Of(const v1::EvaluateRequest& request);

  Delta delta() const { return delta_; }
  // The id of the first figure. Without a horizon, event times have a concordance and no AUC.
  const std::string& leading() const { return leading_; }
  bool HasGate(const std::string& id) const { return gates_.contains(id); }
  // By `figure`, by a gate, or by an option such as `calibration` that stands for several.
  bool AsksFor(const std::string& id) const { return HasGate(id) || IsNamed(id) || IsImplied(id); }
  bool IsImplied(std::string_view id) const { return std::ranges::count(implied_, id) > 0; }
  bool IsNamed(std::string_view id) const { return std::ranges::count(named_, id) > 0; }
  // Whether it asks for any figure by name or by such an option.
  bool names_figures() const { return !named_.empty() || !implied_.empty(); }
  // The ids of those that get a sentence in the summary.
  std::vector<std::string> Highlighted() const;
  // Each setting of each figure of the registry that is asked for.
  absl::StatusOr<std::vector<AskedFigure>> Figures(const v1::EvaluateRequest& request,
                                                   const v1::InputSummary& input) const;
  bool has_gates() const { return !gates_.empty(); }
  // Both ends are asked for.
  Question About(const std::string& id) const;

  // The rows have segments, which can fail a gate too.
  void ExpectSegments() { has_segments_ = true; }
  // Inconclusive if there is a gate on a figure that the cut-off lacks, such as the precision where
  // nothing is flagged.
  v1::Verdict OfUndefinedFigures(const v1::Cutoff& cutoff) const;

  // Sets the response's verdict from those of its figures and segments. Refuses a gate on none of
  // them.
  absl::Status Conclude(v1::EvaluateResponse& response) const;

 private:
  explicit Questions(Delta delta) : delta_(delta) {}

  Delta delta_;
  std::string leading_ = "auc";
  bool has_segments_ = false;
  bool every_segment_ = false;
  Gates gates_;
  std::vector<std::string> named_;
  std::vector<std::string> implied_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_EVALUATION_QUESTIONS_H_
