#include "server/app/evaluation/read_rows.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "core/base/status.h"
#include "core/sample/copied_scores.h"
#include "core/sample/sort.h"
#include "core/table/text.h"
#include "server/app/common/conversions.h"
#include "server/app/evaluation/remarks.h"
#include "server/app/evaluation/row_source.h"
#include "server/report/phrases.h"

namespace rankbound::server {
namespace {

absl::Status NoteTurnedScorers(const v1::CompareRequest& request, v1::InputSummary& input) {
  const std::vector<std::string> names(input.scores().begin(), input.scores().end());
  const Header scorers(names);
  for (const std::string& name : request.lower_is_positive_for()) {
    const absl::StatusOr<size_t> place = scorers.Find(name);
    if (!place.ok()) {
      return InvalidArgument("`lower_is_positive_for` names {}, but the scorers are {}",
                             Quoted(name), QuotedList(names));
    }
    input.add_lower_is_positive_for(names[*place]);
  }
  return absl::OkStatus();
}

std::optional<Obstacle> SubjectInTwoFolds(const ScoredRows& rows) {
  if (rows.folds.empty()) return std::nullopt;
  absl::flat_hash_map<std::pair<uint64_t, uint32_t>, uint32_t> fold_of_subject;
  for (size_t row = 0; row < rows.subjects.size(); ++row) {
    const uint32_t fold = rows.folds.codes[row];
    const std::pair key(rows.subjects[row], rows.repeats.empty() ? 0 : rows.repeats.codes[row]);
    const uint32_t first = fold_of_subject.try_emplace(key, fold).first->second;
    if (first == fold) continue;
    return ObstacleBecause(
        fmt::format("a subject has rows in both fold {} and fold {}, so a model was trained on "
                    "subjects that it scored",
                    Quoted(rows.folds.names[first]), Quoted(rows.folds.names[fold])),
        "keep each subject in one fold or, if the cross-validation was repeated, name the column "
        "of "
        "repeats with `repeat_column`");
  }
  return std::nullopt;
}

// From here on, a label says whether the event came by the horizon.
absl::Status TakeHorizon(std::optional<double> horizon, ScoredRows& rows) {
  if (rows.times.empty()) return absl::OkStatus();
  if (!rows.counts.empty() || rows.binned || !rows.groups.empty() || !rows.classes.empty()) {
    return InvalidArgument(
        "`event_time_column` needs one line for each observation, and cannot be combined with "
        "counts, `binned`, `group_column` or `class_scores`");
  }
  rows.events = rows.labels;
  rows.horizon = horizon;
  for (size_t row = 0; horizon && row < rows.times.size(); ++row)
    rows.labels[row] = OutcomeAt(*horizon, rows.times[row], rows.events[row]) == AtHorizon::kEvent;
  return absl::OkStatus();
}

// Subjects of one row each are independent rows, whose times need not be held fixed.
absl::Status ForgetSingleSubjects(ScoredRows& rows, Work& work) {
  const WeightingOptions& options = rows.weighting_options;
  if (rows.times.empty() || rows.subjects.empty() || options.subjects_weigh_equally ||
      options.max_subject_rows)
    return absl::OkStatus();
  RB_ASSIGN_OR_RETURN(const Work::Lease lease,
                      work.Borrow(sizeof(uint64_t) * rows.subjects.size(), "the subjects"));
  std::vector<uint64_t> ids = rows.subjects;
  SortKeys(ids);
  if (std::ranges::adjacent_find(ids) != ids.end()) return absl::OkStatus();
  // They may still be in the sample that this one is compared with. An id has no highest bit.
  rows.single_subjects = std::exchange(rows.subjects, {});
  for (uint64_t& id : rows.single_subjects) id >>= 1;
  return absl::OkStatus();
}

// The sort that the AUC needs anyway shows whether enough rows tie to look for copies. If it fails,
// it fails again where its message belongs.
bool MayHaveTies(ScoredRows& rows, Work& work) {
  if (!rows.is_pooled() || !rows.design().is_plain()) return true;
  absl::StatusOr<ScoreSample> sorted = ScoreSample::FromLabels(rows.scores[0], rows.labels, work);
  if (!sorted.ok()) return true;
  return rows.first_sorted.emplace(*std::move(sorted)).repeated_rows() >= kFewestTiesOfCopies;
}

bool HasGate(const v1::EvaluateRequest& request) {
  return request.has_at_least() || !request.require().empty();
}
bool HasGate(const v1::CompareRequest& request) { return request.has_margin(); }

// The rows that never got a label may be just those on which the scorer fails.
template <typename Request>
absl::Status CheckGateSeesEveryRow(const Request& request, const ScoredRows& rows) {
  if (!rows.join || rows.join->rows_without_labels == 0 || !HasGate(request) ||
      request.table().options().drop_missing())
    return absl::OkStatus();
  return InvalidArgument(
      "no label was found for {}, starting with the id {}, and a verdict would say nothing about "
      "such rows; add their labels, or use `drop_missing=true` to judge the others",
      CountText(rows.join->rows_without_labels, "scored row"),
      Quoted(rows.join->first_id_without_label));
}

}  // namespace

bool IsTurned(const v1::InputSummary& input, int scorer) {
  const auto& turned = input.lower_is_positive_for();
  return input.lower_is_positive() ||
         std::find(turned.begin(), turned.end(), input.scores(scorer)) != turned.end();
}

template <typename Request>
absl::Status TurnAndSeal(const Request& request, ScoredRows& rows, Work& work) {
  rows.input.set_lower_is_positive(request.lower_is_positive());
  for (int scorer = 0; scorer < std::ssize(rows.scores); ++scorer) {
    if (!IsTurned(rows.input, scorer)) continue;
    for (double& score : rows.scores[scorer].Own()) score = -score;
  }
  if (request.weigh_equally() == v1::WEIGH_EQUALLY_SUBJECTS && rows.subjects.empty()) {
    return InvalidArgument(
        "`weigh_equally` chooses between subjects and their rows, so it needs `subject`");
  }
  if (request.forward() && (rows.folds.empty() || rows.input.repeat_count() > 0)) {
    return InvalidArgument(
        "`forward=true` says that each fold was scored by a model of earlier folds, so it needs "
        "`fold_column`, and cannot be combined with repeats");
  }
  RB_RETURN_IF_ERROR(CheckGateSeesEveryRow(request, rows));
  RB_RETURN_IF_ERROR(
      TakeHorizon(request.has_horizon() ? std::optional(request.horizon()) : std::nullopt, rows));
  rows.forward = request.forward();
  rows.input.set_forward(rows.forward);
  rows.weighting_options = WeightingOf(request);
  RB_RETURN_IF_ERROR(ForgetSingleSubjects(rows, work));
  RB_RETURN_IF_ERROR(work.Reserve(
      (sizeof(Subjects::Subject) + sizeof(uint32_t) + sizeof(double)) * rows.subjects.size() +
          sizeof(double) * std::max(rows.subjects.size(), rows.weights.size()),
      "the weights and subjects"));
  RB_RETURN_IF_ERROR(rows.WithFindings(rows.Seal(work)));
  NoteUnmatchedRows(rows);
  NoteCensoring(rows);
  // Copies of a subject's rows keep its name, and counts say themselves which rows are alike.
  const bool may_hide_copies = rows.subjects.empty() && rows.groups.empty() &&
                               rows.counts.empty() && !rows.binned && rows.repeats.empty();
  if (!rows.obstacle && may_hide_copies && !request.independent_rows() && MayHaveTies(rows, work))
    rows.obstacle = CopiesAmongScores(rows.scores, rows.labels);
  if (!rows.obstacle) rows.obstacle = SubjectInTwoFolds(rows);
  return absl::OkStatus();
}

template absl::Status TurnAndSeal(const v1::CompareRequest&, ScoredRows&, Work&);

absl::StatusOr<ScoredRows> ReadRows(RequestStream<v1::EvaluateRequest>& requests,
                                    const Backend& backend, Work& work) {
  const v1::EvaluateRequest& first = requests.first();
  RB_ASSIGN_OR_RETURN(const ColumnNames names, ColumnNames::Of(first));
  RB_ASSIGN_OR_RETURN(ScoredRows rows, ReadOneSample(requests, names, backend, work));
  if (rows.scores.size() > 1 && rows.classes.empty()) {
    return InvalidArgument("there are {} scorers; Evaluate takes one, and Compare several",
                           rows.scores.size());
  }
  if (rows.input.scores().empty()) {
    rows.input.add_scores(first.score().empty() ? "score" : first.score());
  }
  if (!first.no_guarantee_because().empty()) {
    RB_ASSIGN_OR_RETURN(rows.obstacle, StatedObstacle(first.no_guarantee_because()));
  }
  RB_RETURN_IF_ERROR(TurnAndSeal(first, rows, work));
  return rows;
}

absl::StatusOr<ScoredRows> ReadRows(RequestStream<v1::CompareRequest>& requests,
                                    const Backend& backend, Work& work) {
  const v1::CompareRequest& first = requests.first();
  RB_ASSIGN_OR_RETURN(const ColumnNames names, ColumnNames::Of(first));
  const auto check_count = [](size_t scorers) {
    if (scorers >= 2 && scorers <= kMostScorers) return absl::OkStatus();
    return InvalidArgument(
        "a comparison takes 2 to {} scorers, not {}; name each of them with `score`, or compare "
        "two samples with `baseline` or `between`",
        kMostScorers, scorers);
  };
  if (first.has_table() || !names.scores.empty()) {
    RB_RETURN_IF_ERROR(check_count(names.scores.size()));
  }
  RB_ASSIGN_OR_RETURN(ScoredRows rows, ReadOneSample(requests, names, backend, work));
  RB_RETURN_IF_ERROR(check_count(rows.scores.size()));
  if (!names.scores.empty() && names.scores.size() != rows.scores.size()) {
    return InvalidArgument(
        "there are {} names in score but {} arrays of scores; send a name for each",
        names.scores.size(), rows.scores.size());
  }
  for (size_t scorer = rows.input.scores_size(); scorer < rows.scores.size(); ++scorer) {
    rows.input.add_scores(names.scores.empty() ? fmt::format("score {}", scorer + 1)
                                               : names.scores[scorer]);
  }
  RB_RETURN_IF_ERROR(NoteTurnedScorers(first, rows.input));
  RB_RETURN_IF_ERROR(TurnAndSeal(first, rows, work));
  return rows;
}

}  // namespace rankbound::server
