#ifndef RANKBOUND_SERVER_APP_EVALUATION_COLUMN_NAMES_H_
#define RANKBOUND_SERVER_APP_EVALUATION_COLUMN_NAMES_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "rankbound/v1/evaluation.pb.h"

namespace rankbound::server {

// Whether the request asks for something that only the ROC curve of all rows has.
bool NeedsOneCurve(const v1::EvaluateRequest& request);

// The columns that a request names. An empty name is not given.
struct ColumnNames {
  static absl::StatusOr<ColumnNames> Of(const v1::EvaluateRequest& request);
  static absl::StatusOr<ColumnNames> Of(const v1::CompareRequest& request);

  std::string label;
  std::vector<std::string> scores;
  std::string count;
  std::string weight;
  std::string subject;
  std::vector<std::string> by;
  std::string calibration;
  std::string fold;
  std::string repeat;
  std::string group;
  std::string event_time;
  std::string id;
  std::string between;
  std::string positives;
  std::string negatives;
  std::vector<std::string> ignored;

  // These are no columns.
  std::string positive;
  std::vector<std::string> classes;  // For several classes: the label of each of `scores`.
  std::vector<std::string> grades;
  bool binned = false;
  bool is_baseline = false;
  bool independent_rows = false;
  bool ranks_only = false;  // Nothing in the answer depends on more than the order of the scores.
  bool needs_one_curve = false;  // The request asks for what a mean over folds does not have.
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_EVALUATION_COLUMN_NAMES_H_
