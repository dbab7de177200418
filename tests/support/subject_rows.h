#ifndef RANKBOUND_TESTS_SUPPORT_SUBJECT_ROWS_H_
#define RANKBOUND_TESTS_SUPPORT_SUBJECT_ROWS_H_

#include <cstdint>
#include <span>
#include <vector>

#include "core/base/delta.h"
#include "core/sample/weighting.h"

namespace rankbound {

// Scored rows that come in subjects.
struct SubjectRows {
  void AddSubject(std::span<const double> positives, std::span<const double> negatives);

  // For the AUC or, with `other_scores`, for the AUC less theirs.
  Interval Guaranteed(const WeightingOptions& options, Delta delta, Sides sides) const;
  // For the AUC at 95%, where rows weigh equally.
  Interval Approximate() const;

  std::vector<double> scores;
  std::vector<double> other_scores;
  std::vector<uint8_t> labels;
  std::vector<uint64_t> ids;
};

}  // namespace rankbound

#endif  // RANKBOUND_TESTS_SUPPORT_SUBJECT_ROWS_H_
