#ifndef RANKBOUND_SERVER_APP_COMMON_CONVERSIONS_H_
#define RANKBOUND_SERVER_APP_COMMON_CONVERSIONS_H_

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "core/base/guarantee.h"
#include "core/sample/obstacle.h"
#include "core/sample/weighting.h"
#include "google/protobuf/timestamp.pb.h"
#include "rankbound/v1/evaluation.pb.h"
#include "rankbound/v1/guarantee.pb.h"

namespace rankbound::server {

inline constexpr double kDefaultConfidence = 0.95;

// For any message with `optional double confidence`.
template <typename Message>
absl::StatusOr<Delta> DeltaOf(const Message& message) {
  return Delta::FromConfidence(message.has_confidence() ? message.confidence()
                                                        : kDefaultConfidence);
}

absl::StatusOr<Sides> FromProto(v1::Sides sides);
v1::Sides ToProto(Sides sides);
v1::GuaranteeKind ToProto(GuaranteeKind kind);
// For any message with `assumptions` and `assumption_ids`.
template <typename Message>
void WriteAssumptions(const Guarantee& guarantee, Message& message) {
  message.mutable_assumptions()->Add(guarantee.assumptions.begin(), guarantee.assumptions.end());
  message.mutable_assumption_ids()->Add(guarantee.assumption_ids.begin(),
                                        guarantee.assumption_ids.end());
}

v1::Bound ToProto(const Bound& bound);
google::protobuf::Timestamp ToProto(absl::Time time);

// For any message with the fields that describe weights and subjects.
template <typename Message>
WeightingOptions WeightingOf(const Message& message) {
  WeightingOptions options{
      .sampled_by_class = message.sampled_by_class(),
      .subjects_weigh_equally = message.weigh_equally() == v1::WEIGH_EQUALLY_SUBJECTS};
  if (message.has_max_weight()) options.max_weight = message.max_weight();
  if (message.has_max_positive_weight())
    options.max_positive_weight = message.max_positive_weight();
  if (message.has_max_subject_rows()) options.max_subject_rows = message.max_subject_rows();
  if (message.has_max_positive_subject_rows())
    options.max_positive_subject_rows = message.max_positive_subject_rows();
  return options;
}

// From a request's `no_guarantee_because`.
absl::StatusOr<Obstacle> StatedObstacle(const std::string& cause);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_COMMON_CONVERSIONS_H_
