#ifndef RANKBOUND_SERVER_APP_EVALUATION_COLUMN_NAMES_H_
#define RANKBOUND_SERVER_APP_EVALUATION_COLUMN_NAMES_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "rankbound/v1/evaluation.pb.h"

namespace rankbound::server {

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
  std::string fold;
  std::string group;
  std::string between;
  std::string positives;
  std::string negatives;

  // These are no columns.
  std::string positive;
  std::vector<std::string> classes;  // For several classes: the label of each of `scores`.
  std::vector<std::string> grades;
  bool binned = false;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_EVALUATION_COLUMN_NAMES_H_
