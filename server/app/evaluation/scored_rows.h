#ifndef RANKBOUND_SERVER_APP_EVALUATION_SCORED_ROWS_H_
#define RANKBOUND_SERVER_APP_EVALUATION_SCORED_ROWS_H_

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/sample/row_design.h"
#include "rankbound/v1/evaluation.pb.h"

namespace rankbound::server {

// The rows of a request, in whichever form they came. A column that was not given is empty.
struct ScoredRows {
  // Refuses columns of unequal length or that exclude each other, and groups the subjects.
  absl::Status Seal(Work& work);
  // Needs Seal.
  RowDesign design() const;
  // A sealed copy of those rows, without their segments.
  absl::StatusOr<ScoredRows> Subset(std::span<const uint32_t> rows, Work& work) const;

  std::vector<uint8_t> labels;
  std::vector<std::vector<double>> scores;  // By scorer.
  std::vector<double> counts;
  std::vector<double> weights;
  std::vector<uint64_t> subjects;
  std::vector<uint32_t> segments;  // Places in segment_names.
  std::vector<std::string> segment_names;
  bool binned = false;
  std::unique_ptr<Subjects> grouped_subjects;

  v1::InputSummary input;
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
};

struct ClassCounts {
  int64_t positives = 0;
  int64_t negatives = 0;
};

// Of all `rows`, or of the `chosen` ones: sums of counts, or else the rows that weigh anything.
ClassCounts CountClasses(const ScoredRows& rows);
ClassCounts CountClasses(const ScoredRows& rows, std::span<const uint32_t> chosen);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_EVALUATION_SCORED_ROWS_H_
