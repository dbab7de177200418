#include "core/base/delta.h"

#include "core/base/status.h"

namespace rankbound {

absl::StatusOr<Delta> Delta::FromConfidence(double confidence) {
  // The second test also refuses a confidence so small that 1 - confidence rounds to 1.
  if (confidence < 1 && 1 - confidence < 1) return Delta(1 - confidence);
  const bool looks_like_percent = confidence > 1 && confidence < 100;
  return InvalidArgument(
      "`confidence` must be strictly between 0 and 1, but is {}; write {}% as {:g}", confidence,
      looks_like_percent ? confidence : 95, looks_like_percent ? confidence / 100 : 0.95);
}

absl::StatusOr<Delta> Delta::FromValue(double delta) {
  if (delta > 0 && delta < 1) return Delta(delta);
  return InvalidArgument("delta must be strictly between 0 and 1, but is {}", delta);
}

}  // namespace rankbound
