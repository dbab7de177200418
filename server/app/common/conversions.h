#ifndef RANKBOUND_SERVER_APP_COMMON_CONVERSIONS_H_
#define RANKBOUND_SERVER_APP_COMMON_CONVERSIONS_H_

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "core/base/guarantee.h"
#include "google/protobuf/timestamp.pb.h"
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

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_COMMON_CONVERSIONS_H_
