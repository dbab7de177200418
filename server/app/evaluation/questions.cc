#include "server/app/evaluation/questions.h"

#include <cmath>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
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
    questions.gates_["auc"] = request.at_least();
  }
  for (const std::string& entry : request.require()) {
    const std::string text = absl::StrReplaceAll(entry, {{">=", "="}});
    const size_t sign = text.find('=');
    const std::optional<double> value =
        sign == std::string::npos ? std::nullopt : ParseNumber(Trim(text.substr(sign + 1)));
    if (!value || !std::isfinite(*value)) {
      return InvalidArgument("`require` has {}, but takes FIGURE=VALUE, such as sensitivity=0.9",
                             Quoted(entry));
    }
    const std::string id = absl::StrReplaceAll(
        absl::AsciiStrToLower(std::string(Trim(text.substr(0, sign)))), {{"-", "_"}, {" ", "_"}});
    if (*value > 1 && id != "lift" && id != "rank_statistic") {
      return InvalidArgument("`require` has {}, but that figure is at most 1; write 90% as 0.9",
                             Quoted(entry));
    }
    if (!questions.gates_.try_emplace(id, *value).second) {
      return InvalidArgument("there are two gates on {}; keep one of them", Quoted(id));
    }
  }
  RB_RETURN_IF_ERROR(questions.CheckEverySegment(request));
  questions.every_segment_ = request.every_segment();
  return questions;
}

absl::Status Questions::CheckEverySegment(const v1::EvaluateRequest& request) const {
  if (!request.every_segment()) return absl::OkStatus();
  if (!has_gates()) return InvalidArgument("`every_segment=true` needs a gate, such as `at_least`");
  const bool has_threshold = request.threshold_size() + request.threshold_grade_size() > 0;
  for (const auto& [id, threshold] : gates_) {
    const bool is_rate = id == "sensitivity" || id == "specificity";
    const bool is_of_cutoff = is_rate || id == "precision" || id == "negative_predictive_value" ||
                              id == "share_flagged" || id == "lift";
    if (id == "auc" || id == "gini" ||
        (is_of_cutoff && has_threshold && (is_rate || !request.has_prevalence()))) {
      continue;
    }
    return InvalidArgument(
        "`every_segment=true` cannot judge {}; a segment has an AUC, a Gini, and the figures of a "
        "given `threshold` that need no stated `prevalence`",
        Quoted(id));
  }
  return absl::OkStatus();
}

v1::Verdict Questions::OfUndefinedFigures(const v1::Cutoff& cutoff) const {
  for (const auto& [id, figure] : FiguresOf(cutoff)) {
    if (figure->id().empty() && HasGate(std::string(id))) return v1::VERDICT_INCONCLUSIVE;
  }
  return v1::VERDICT_UNSPECIFIED;
}

Question Questions::About(const std::string& id) const {
  Question question{.delta = {delta_}, .shares_a_fail = has_segments_};
  if (const auto gate = gates_.find(id); gate != gates_.end()) question.at_least = gate->second;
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
  for (const auto& [id, threshold] : gates_) {
    if (ids.contains(id)) continue;
    return InvalidArgument(
        "`require` names {}, but this request gives only {}; a figure such as a sensitivity needs "
        "a `threshold`",
        Quoted(id), fmt::join(ids, ", "));
  }
  return absl::OkStatus();
}

}  // namespace rankbound::server
