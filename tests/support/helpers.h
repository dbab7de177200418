#ifndef RANKBOUND_TESTS_SUPPORT_HELPERS_H_
#define RANKBOUND_TESTS_SUPPORT_HELPERS_H_

#include <gmock/gmock.h>

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/base/delta.h"
#include "core/interval/delong.h"

namespace rankbound {

// The bytes of a file under tests/data, such as "uci/spambase.csv".
std::string ReadTestData(std::string_view relative_path);

inline Delta FivePercent() { return Delta::FromValue(0.05).value(); }

// The interval in common use, to compare with. Empty where it would have no width.
inline std::optional<Interval> DeLongInterval(const ScoreSample& sample, Delta delta, Sides sides) {
  const PairMoments moments = PairMomentsOf(sample);
  const std::optional<double> standard_error = DeLongStandardError(moments);
  if (!standard_error) return std::nullopt;
  return NormalInterval(moments.auc, *standard_error, delta, sides);
}

inline const absl::Status& StatusOf(const absl::Status& status) { return status; }
template <typename T>
const absl::Status& StatusOf(const absl::StatusOr<T>& result) {
  return result.status();
}

MATCHER(IsOk, "") {
  *result_listener << StatusOf(arg);
  return StatusOf(arg).ok();
}

MATCHER_P2(FailsWith, code, words, "") {
  *result_listener << StatusOf(arg);
  return StatusOf(arg).code() == code &&
         std::string(StatusOf(arg).message()).find(words) != std::string::npos;
}

// INVALID_ARGUMENT with `words` in the message.
inline auto IsRefused(const std::string& words) {
  return FailsWith(absl::StatusCode::kInvalidArgument, words);
}

}  // namespace rankbound

#endif  // RANKBOUND_TESTS_SUPPORT_HELPERS_H_
