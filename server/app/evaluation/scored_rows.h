#ifndef RANKBOUND_SERVER_APP_EVALUATION_SCORED_ROWS_H_
#define RANKBOUND_SERVER_APP_EVALUATION_SCORED_ROWS_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/sample/censoring.h"
#include "core/sample/row_design.h"
#include "core/sample/score_column.h"
#include "core/sample/score_sample.h"
#include "rankbound/v1/evaluation.pb.h"
#include "server/app/evaluation/categories.h"
#include "server/app/table/label_join.h"

namespace rankbound::server {

// The rows of a request, in whichever form they came. A column that was not given is empty.
struct ScoredRows {
  // Refuses columns of unequal length or that exclude each other, drops the rows of weight 0,
  // groups the subjects and settles the weighting, unless it already is.
  absl::Status Seal(Work& work);
  // Needs Seal.
  RowDesign design() const;
  // The same for the whole follow-up of rows with event times, whatever their horizon.
  RowDesign design_in_time() const;
  // A copy of those rows, not yet sealed, with no summary and no remarks.
  ScoredRows Select(std::span<const uint32_t> rows) const;
  // The same, sealed, and with the caps of all these rows.
  absl::StatusOr<ScoredRows> Subset(std::span<const uint32_t> rows, Work& work) const;
  // A refusal that may be due to a design that was found says so.
  absl::Status WithFindings(const absl::Status& status) const;
  // What a sealed copy takes for each row.
  size_t BytesPerRow() const;

  // Whether the AUC is that of all rows together, and not a mean over folds, groups or classes.
  bool is_pooled() const {
    return folds.empty() && groups.empty() && classes.empty() && !lacks_a_horizon();
  }
  // Such rows have a concordance, and no AUC.
  bool lacks_a_horizon() const { return !times.empty() && !horizon; }
  // Whether the row's follow-up ended before the horizon, with no event. It is in neither class.
  bool IsCensoredEarly(size_t row) const {
    return horizon && OutcomeAt(*horizon, times[row], events[row]) == AtHorizon::kUnknown;
  }

  std::vector<uint8_t> labels;
  std::vector<ScoreColumn> scores;  // By scorer, or by class.
  std::vector<double> counts;
  std::vector<double> weights;
  std::vector<uint64_t> subjects;
  std::vector<uint64_t> groups;
  std::vector<double> times;
  // With times: whether each event was seen. At a horizon, `labels` has those that came by then.
  std::vector<uint8_t> events;
  std::optional<double> horizon;
  Categories segments;
  Categories grades;  // For the table of calibration.
  Categories folds;
  Categories repeats;  // Of the cross-validation. No fold is in two of them.
  Categories samples;  // The column of a comparison's `between`.
  Categories classes;  // In the order of `scores`. `labels` then has the first against the rest.
  bool binned = false;
  bool forward = false;  // Each fold was scored by a model of earlier folds only.
  WeightingOptions weighting_options;

  // From the inspection.
  std::optional<Obstacle> obstacle;
  std::vector<std::string> found_design;
  std::vector<uint64_t> single_subjects;  // If each row names a subject that no other has.
  bool shares_subjects = false;           // With the sample that it is compared with.
  bool asks_about_spellings = false;
  std::optional<JoinOutcome> join;  // If the labels came from a second table.

  // From Seal.
  std::optional<Weighting> weighting;
  std::unique_ptr<Subjects> grouped_subjects;
  std::vector<double> masses;
  std::vector<double> masses_at_horizon;
  std::optional<ScoreSample> first_sorted;  // The first scorer's, if the search for copies made it.
  bool is_in_folds = false;                 // It stays so when a fold's rows are taken alone.

  v1::InputSummary input;
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
};

struct ClassCounts {
  // Whether the rows may have a pair to rank.
  bool has_both() const {
    return positives > 0 && negatives + (events_pair_up ? positives - 1 : 0) > 0;
  }

  int64_t positives = 0;
  int64_t negatives = 0;
  bool events_pair_up = false;  // As they do in a concordance.
};

// Of all sealed `rows`, or of the `chosen` ones: the rows, or the sums of their counts.
ClassCounts CountClasses(const ScoredRows& rows);
ClassCounts CountClasses(const ScoredRows& rows, std::span<const uint32_t> chosen);
// Of a repeated cross-validation, only the first repeat.
ClassCounts CountClassesOnce(const ScoredRows& rows);

// For any message with `positive_count` and `negative_count`.
template <typename Message>
void SetCounts(ClassCounts counts, Message& message) {
  message.set_positive_count(counts.positives);
  message.set_negative_count(counts.negatives);
}

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_EVALUATION_SCORED_ROWS_H_
