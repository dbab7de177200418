#include "server/app/evaluation/column_names.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "absl/strings/str_split.h"
#include "core/base/status.h"
#include "core/table/table.h"
#include "core/table/text.h"
#include "server/app/evaluation/asked_figures.h"
#include "server/app/evaluation/curve_figures.h"
#include "server/app/evaluation/cutoff_figures.h"

namespace rankbound::server {
namespace {

absl::StatusOr<std::vector<std::string>> GradesOf(
    const google::protobuf::RepeatedPtrField<std::string>& entries) {
  std::vector<std::string> grades;
  for (const std::string& entry : entries) {
    for (const absl::string_view item : absl::StrSplit(entry, ',', absl::SkipWhitespace())) {
      const std::string grade(Trim({item.data(), item.size()}));
      if (std::find(grades.begin(), grades.end(), grade) != grades.end()) {
        return InvalidArgument("`grades` has {} twice; list each grade once", Quoted(grade));
      }
      if (grades.size() == kMostGrades) {
        return InvalidArgument("`grades` may list {} grades at most", kMostGrades);
      }
      grades.push_back(grade);
    }
  }
  return grades;
}

template <typename Request>
absl::StatusOr<ColumnNames> SharedNamesOf(const Request& request) {
  ColumnNames names{.label = request.label(),
                    .count = request.count(),
                    .weight = request.weight(),
                    .subject = request.subject(),
                    .by = {request.by_columns().begin(), request.by_columns().end()},
                    .fold = request.fold_column(),
                    .repeat = request.repeat_column(),
                    .group = request.group_column(),
                    .event_time = request.event_time_column(),
                    .id = request.id_column(),
                    .ignored = {request.ignore().begin(), request.ignore().end()},
                    .positive = request.positive(),
                    .independent_rows = request.independent_rows()};
  if (request.has_horizon() && names.event_time.empty())
    return InvalidArgument("`horizon` is a time of follow-up, so it needs `event_time_column`");
  if (request.has_horizon() && !(request.horizon() > 0 && std::isfinite(request.horizon()))) {
    return InvalidArgument(
        "`horizon` is {}, but must be a time above 0, in the units of `event_time_column`",
        request.horizon());
  }
  if (!request.by().empty()) names.by.insert(names.by.begin(), request.by());
  RB_ASSIGN_OR_RETURN(names.grades, GradesOf(request.grades()));
  return names;
}

absl::Status AddClassScores(const v1::EvaluateRequest& request, ColumnNames& names) {
  constexpr int kMostClasses = 200;
  if (request.class_scores_size() < 2 || request.class_scores_size() > kMostClasses ||
      !(request.score() + request.positive() + request.positives()).empty()) {
    return InvalidArgument(
        "`class_scores` takes CLASS=COL for each of 2 to {} classes, and replaces `score` and "
        "`positive`",
        kMostClasses);
  }
  names.scores.clear();
  for (const std::string& entry : request.class_scores()) {
    // A class such as "<=50K" may have the sign in it.
    const size_t sign = entry.rfind('=');
    if (sign == std::string::npos || sign == 0 || sign + 1 == entry.size()) {
      return InvalidArgument("`class_scores` has {}, but takes CLASS=COL, such as cat=p_cat",
                             Quoted(entry));
    }
    const std::string name = entry.substr(0, sign);
    if (std::find(names.classes.begin(), names.classes.end(), name) != names.classes.end()) {
      return InvalidArgument("`class_scores` has the class {} twice", Quoted(name));
    }
    names.classes.push_back(name);
    names.scores.push_back(entry.substr(sign + 1));
  }
  return absl::OkStatus();
}

// A label that only says whether an event was seen is no class: it depends on how long the row was
// followed.
absl::Status CheckHasHorizon(bool needs_one, const std::vector<std::string>& figures) {
  const auto is_at_a_time = [](const std::string& typed) {
    const std::string id = GatedFigureId(typed);
    return !id.empty() && id != "concordance" && id != "gini";
  };
  if (!needs_one && std::ranges::none_of(figures, is_at_a_time)) return absl::OkStatus();
  return InvalidArgument(
      "with `event_time_column`, every figure but the concordance is about the events up to some "
      "time; give that time as `horizon`");
}

}  // namespace

bool NeedsOneCurve(const v1::EvaluateRequest& request) {
  const bool chooses_cutoffs = request.min_sensitivity_size() + request.min_specificity_size() +
                                   request.min_precision_size() >
                               0;
  if (request.curve() || request.gains() || chooses_cutoffs || request.baselines() ||
      request.bootstrap() != 0)
    return true;
  // A figure that is named or gated can be averaged over folds, and its option then only says which
  // it is.
  std::set<FigureKind::Needs> used;
  for (const auto* entries : {&request.figure(), &request.require()}) {
    for (const std::string& entry : *entries) {
      if (const FigureKind* kind = FindFigure(GatedFigureId(entry))) used.insert(kind->needs);
    }
  }
  using enum FigureKind::Needs;
  const std::pair<FigureKind::Needs, int> given[] = {
      {kThreshold, request.threshold_size() + request.threshold_grade_size()},
      {kFprRange, request.fpr_range_size()},
      {kFpr, request.at_fpr_size() + request.at_specificity_size()},
      {kPhi, request.phi_size()}};
  for (const auto& [needs, count] : given) {
    if (count > 0 && !used.contains(needs)) return true;
  }
  const bool has_a_use_for_the_prevalence =
      !request.figure().empty() || used.contains(kThreshold) || request.calibration() ||
      !request.calibration_column().empty() || !request.net_benefit().empty();
  return request.has_prevalence() && !has_a_use_for_the_prevalence;
}

absl::StatusOr<ColumnNames> ColumnNames::Of(const v1::EvaluateRequest& request) {
  RB_ASSIGN_OR_RETURN(ColumnNames names, SharedNamesOf(request));
  names.scores = {request.score()};
  names.calibration = request.calibration_column();
  names.positives = request.positives();
  names.negatives = request.negatives();
  names.binned = request.binned();
  names.needs_one_curve = NeedsOneCurve(request);
  names.ranks_only = !names.needs_one_curve && !request.report() && request.figure().empty() &&
                     request.require().empty() && !request.calibration() &&
                     names.calibration.empty() && request.net_benefit().empty();
  if (!request.class_scores().empty()) RB_RETURN_IF_ERROR(AddClassScores(request, names));
  if (names.event_time.empty() || request.has_horizon()) return names;
  std::vector<std::string> figures(request.figure().begin(), request.figure().end());
  figures.insert(figures.end(), request.require().begin(), request.require().end());
  RB_RETURN_IF_ERROR(CheckHasHorizon(
      names.needs_one_curve || AsksAboutTheCurve(request) || AsksForCutoffs(request) ||
          request.has_prevalence() || request.has_initial_auc() || request.calibration() ||
          !request.calibration_column().empty() || !request.net_benefit().empty(),
      figures));
  return names;
}

absl::StatusOr<ColumnNames> ColumnNames::Of(const v1::CompareRequest& request) {
  RB_ASSIGN_OR_RETURN(ColumnNames names, SharedNamesOf(request));
  names.scores = {request.score().begin(), request.score().end()};
  names.needs_one_curve = request.has_baseline() || !request.between().empty();
  if (!names.event_time.empty() && !request.has_horizon()) {
    RB_RETURN_IF_ERROR(CheckHasHorizon(
        request.curve() || request.has_net_benefit() || !request.threshold().empty(),
        {request.figure()}));
  }
  return names;
}

}  // namespace rankbound::server
