#include "server/app/common/conversions.h"

#include "core/base/status.h"
#include "proto/text/view_text.h"

namespace rankbound::server {

absl::StatusOr<Sides> FromProto(v1::Sides sides) {
  switch (sides) {
    case v1::SIDES_UNSPECIFIED:
    case v1::SIDES_BOTH:
      return Sides::kBoth;
    case v1::SIDES_LOWER:
      return Sides::kLower;
    case v1::SIDES_UPPER:
      return Sides::kUpper;
    default:
      return InvalidArgument("`sides` is {}; use both, lower or upper", static_cast<int>(sides));
  }
}

v1::Sides ToProto(Sides sides) {
  if (sides == Sides::kBoth) return v1::SIDES_BOTH;
  return sides == Sides::kLower ? v1::SIDES_LOWER : v1::SIDES_UPPER;
}

v1::GuaranteeKind ToProto(GuaranteeKind kind) {
  switch (kind) {
    case GuaranteeKind::kFiniteSample:
      return v1::GUARANTEE_KIND_FINITE_SAMPLE;
    case GuaranteeKind::kUniform:
      return v1::GUARANTEE_KIND_UNIFORM;
    case GuaranteeKind::kAnytime:
      return v1::GUARANTEE_KIND_ANYTIME;
    case GuaranteeKind::kApproximate:
      break;
  }
  return v1::GUARANTEE_KIND_APPROXIMATE;
}

v1::Bound ToProto(const Bound& bound) {
  v1::Bound proto;
  proto.set_lower(bound.interval.lower);
  proto.set_upper(bound.interval.upper);
  proto.set_method(bound.guarantee.method);
  proto.set_confidence(bound.guarantee.confidence);
  proto.set_sides(ToProto(bound.guarantee.sides));
  proto.set_kind(ToProto(bound.guarantee.kind));
  WriteAssumptions(bound.guarantee, proto);
  return proto;
}

google::protobuf::Timestamp ToProto(absl::Time time) {
  google::protobuf::Timestamp proto;
  proto.set_seconds(absl::ToUnixSeconds(time));
  proto.set_nanos(
      static_cast<int>(absl::ToInt64Nanoseconds(time - absl::FromUnixSeconds(proto.seconds()))));
  return proto;
}

absl::StatusOr<Obstacle> StatedObstacle(const std::string& cause) {
  constexpr size_t kLongestCause = 500;
  if (cause.size() > kLongestCause)
    return InvalidArgument("the reason that no guarantee applies may have {} bytes at most",
                           kLongestCause);
  return ObstacleBecause(OnOneLine(cause), "");
}

}  // namespace rankbound::server
