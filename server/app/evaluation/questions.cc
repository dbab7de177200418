#include "server/app/evaluation/questions.h"

#include <cmath>
#include <set>

#include "core/base/status.h"
#include "core/table/number.h"
#include "core/table/text.h"
#include "server/app/common/conversions.h"
#include "server/report/cutoff_report.h"

namespace rankbound::server {

absl::StatusOr<Questions> Questions::Of(const v1::EvaluateRequest& request) {
  RB_ASSIGN_OR_RETURN(const Delta delta, DeltaOf(request));
  Questions questions(delta);
  if (request.has_at_least()) {
    if (!(request.at_least() > 0 && request.at_least() < 1)) {
      return InvalidArgument(
          "`at_least` is {}, but must be an AUC strictly between 0 and 1, such as 0.8",
          request.at_least());
    }
    questions.gates_["auc"] = {request.at_least()};
  }
  for (const std::string& entry : request.require()) RB_RETURN_IF_ERROR(questions.AddGate(entry));
  for (const std::string& typed : request.figure()) {
    RB_ASSIGN_OR_RETURN(const FigureKind* kind, KnownFigure(typed, "figure"));
    if (!questions.IsNamed(kind->id)) questions.named_.emplace_back(kind->id);
  }
  questions.every_segment_ = request.every_segment();
  if (request.every_segment() && !questions.has_gates())
    return InvalidArgument("`every_segment=true` needs a gate, such as `at_least`");
  return questions;
}

absl::Status Questions::AddGate(const std::string& entry) {
  // A mapping such as {lift: "<= 2"} comes with an equals sign before the relation.
  const size_t start = std::min(entry.find_first_of("<>="), entry.size());
  const size_t end = std::min(entry.find_first_not_of("<>= ", start), entry.size());
  const std::string_view relation = std::string_view(entry).substr(start, end - start);
  const bool has_less = relation.find('<') != std::string_view::npos;
  const bool has_more = relation.find('>') != std::string_view::npos;
  const std::optional<double> value = ParseNumber(Trim(std::string_view(entry).substr(end)));
  if (!value || !std::isfinite(*value) || (has_less && has_more)) {
    return InvalidArgument(
        "`require` has {}, but takes FIGURE=VALUE or FIGURE<=VALUE, such as sensitivity=0.9",
        Quoted(entry));
  }
  const std::string id = FigureId(entry.substr(0, start));
  const FigureKind* kind = FindFigure(id);
  if (*value > (kind != nullptr ? kind->range.upper : 1)) {
    return InvalidArgument("`require` has {}, but that figure is at most 1; write 90% as 0.9",
                           Quoted(entry));
  }
  const bool less_is_better = kind != nullptr && kind->has(FigureKind::kLessIsBetter);
  if (gates_.try_emplace(id, Gate{*value, has_less || (less_is_better && !has_more)}).second)
    return absl::OkStatus();
  return InvalidArgument("there are two gates on {}; keep one of them", Quoted(id));
}

absl::StatusOr<std::vector<AskedFigure>> Questions::Figures(const v1::EvaluateRequest& request,
                                                            const v1::InputSummary& input) const {
  std::vector<std::string> ids = named_;
  for (const auto& [id, gate] : gates_) {
    if (!IsNamed(id)) ids.push_back(id);
  }
  std::vector<AskedFigure> figures;
  for (const std::string& id : ids) {
    const FigureKind* kind = FindFigure(id);
    std::vector<AskedFigure> own;
    if (kind != nullptr) {
      RB_ASSIGN_OR_RETURN(own, SettingsOf(*kind, request, input));
      if (own.empty() && IsNamed(id)) return LacksItsSetting(*kind);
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
  Question question{.delta = {delta_}, .shares_a_fail = has_segments_};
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
  response.set_verdict(WithSegments(verdict, response.segments(), every_segment_));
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
