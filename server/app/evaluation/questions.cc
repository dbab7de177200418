#include "server/app/evaluation/questions.h"

#include <cmath>
#include <set>

#include "core/base/status.h"
#include "core/table/number.h"
#include "core/table/text.h"
#include "server/app/common/conversions.h"
#include "server/report/cutoff_report.h"

namespace rankbound::server {
namespace {

absl::Status CheckGate(const std::string& id, const Gate& gate,
                       const v1::EvaluateRequest& request) {
  // It is the AUC less a given number, and so has no line in the registry.
  if (id != "auc_change") return KnownFigure(id, "require").status();
  if (!request.has_initial_auc())
    return InvalidArgument("a gate on auc_change needs `initial_auc`");
  if (std::abs(gate.threshold) < 1 && gate.ceiling.value_or(0) < 1) return absl::OkStatus();
  return InvalidArgument("a change in the AUC lies between -1 and 1; write a fall of 5% as -0.05");
}

}  // namespace

absl::StatusOr<Questions> Questions::Of(const v1::EvaluateRequest& request) {
  RB_ASSIGN_OR_RETURN(const Delta delta, DeltaOf(request));
  Questions questions(delta);
  const bool has_times = !request.event_time_column().empty();
  if (has_times && !request.has_horizon()) questions.leading_ = "concordance";
  if (request.has_at_least()) {
    RB_ASSIGN_OR_RETURN(questions.gates_[questions.leading_], FloorOnAuc(request.at_least()));
  }
  RB_ASSIGN_OR_RETURN(questions.gates_, ParseGates(request.require(), questions.gates_));
  for (const auto& [id, gate] : questions.gates_) RB_RETURN_IF_ERROR(CheckGate(id, gate, request));
  for (const std::string& typed : request.figure()) {
    RB_ASSIGN_OR_RETURN(const FigureKind* kind, KnownFigure(typed, "figure"));
    if (!questions.IsNamed(kind->id)) questions.named_.emplace_back(kind->id);
  }
  if (has_times && request.has_horizon() && !questions.IsNamed("concordance"))
    questions.named_.emplace_back("concordance");
  if (request.calibration() || !request.calibration_column().empty() ||
      questions.HasGate(kCalibrationRatio)) {
    questions.implied_ = {kCalibrationRatio, "brier", "calibration_slope", "calibration_intercept"};
  }
  if (!request.net_benefit().empty())
    questions.implied_.insert(questions.implied_.end(), {"net_benefit", "net_benefit_over_all"});
  questions.every_segment_ = request.every_segment();
  if (request.every_segment() && !questions.has_gates())
    return InvalidArgument("`every_segment=true` needs a gate, such as `at_least`");
  return questions;
}

std::vector<std::string> Questions::Highlighted() const {
  std::vector<std::string> ids = named_;
  for (const char* id : {kCalibrationRatio, "net_benefit", "net_benefit_over_all"}) {
    if (IsImplied(id)) ids.emplace_back(id);
  }
  return ids;
}

absl::StatusOr<std::vector<AskedFigure>> Questions::Figures(const v1::EvaluateRequest& request,
                                                            const v1::InputSummary& input) const {
  std::vector<std::string> ids = named_;
  const auto add = [&ids](const std::string& id) {
    if (std::ranges::count(ids, id) == 0) ids.push_back(id);
  };
  for (const std::string& id : implied_) add(id);
  for (const auto& [id, gate] : gates_) add(id);
  std::vector<AskedFigure> figures;
  for (const std::string& id : ids) {
    std::vector<AskedFigure> own;
    if (const FigureKind* kind = FindFigure(id)) {
      RB_ASSIGN_OR_RETURN(own, SettingsOf(*kind, request, input));
      // A gate may be on a threshold that is yet to be chosen.
      if (own.empty() && (IsNamed(id) || kind->needs != FigureKind::Needs::kThreshold))
        return LacksItsSetting(*kind);
    }
    const bool must_reach_segments =
        (every_segment_ && HasGate(id)) || (has_segments_ && IsNamed(id));
    if (must_reach_segments && (own.empty() || !own[0].applies_to_a_segment())) {
      return InvalidArgument(
          "a segment has no {}; it has only the figures whose threshold is given, and that need no "
          "stated `prevalence` or `initial_auc`",
          Quoted(id));
    }
    figures.insert(figures.end(), own.begin(), own.end());
  }
  return figures;
}

v1::Verdict Questions::OfUndefinedFigures(const v1::Cutoff& cutoff) const {
  for (const auto& [id, figure] : FiguresOf(cutoff)) {
    if (figure->id().empty() && HasGate(std::string(id))) return v1::VERDICT_INCONCLUSIVE;
  }
  return v1::VERDICT_UNSPECIFIED;
}

Question Questions::About(const std::string& id) const {
  Question question{.delta = {delta_},
                    .ways_to_fail = 1 + has_segments_ + (id == kCalibrationRatio)};
  if (const auto gate = gates_.find(id); gate != gates_.end()) question.gate = gate->second;
  return question;
}

absl::Status Questions::Conclude(v1::EvaluateResponse& response) const {
  std::set<std::string> ids;
  v1::Verdict verdict = v1::VERDICT_UNSPECIFIED;
  for (const v1::Figure& figure : response.figures()) {
    ids.insert(figure.id());
    verdict = WorseOf(verdict, figure.verdict());
  }
  for (const v1::Cutoff& cutoff : response.cutoffs()) {
    if (!cutoff.has_threshold()) verdict = WorseOf(verdict, v1::VERDICT_INCONCLUSIVE);
    for (const auto& [id, figure] : FiguresOf(cutoff)) {
      ids.emplace(id);
      verdict = WorseOf(verdict, figure->verdict());
    }
    verdict = WorseOf(verdict, OfUndefinedFigures(cutoff));
  }
  if (HasGate(kCalibrationRatio))
    verdict = WithParts(verdict, response.calibration().bins(), every_segment_);
  response.set_verdict(WithParts(verdict, response.segments(), every_segment_));
  for (const auto& [id, gate] : gates_) {
    if (ids.contains(id)) continue;
    return InvalidArgument(
        "`require` names {}, but this request gives only {}; a figure such as a sensitivity needs "
        "a `threshold`",
        Quoted(id), fmt::join(ids, ", "));
  }
  return absl::OkStatus();
}

}  // namespace rankbound::server
