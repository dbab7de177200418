#ifndef RANKBOUND_SERVER_APP_EVALUATION_READ_SAMPLES_H_
#define RANKBOUND_SERVER_APP_EVALUATION_READ_SAMPLES_H_

#include <array>
#include <string>
#include <string_view>

#include "server/app/evaluation/read_rows.h"

namespace rankbound::server {

struct NamedSample {
  std::string name;
  ScoredRows rows;
};

// The sealed rows of a comparison with `baseline` or `between`: sample A, and then B.
absl::StatusOr<std::array<NamedSample, 2>> ReadTwoSamples(
    RequestStream<v1::CompareRequest>& requests, const Backend& backend, Work& work);

// Says which sample bad input was found in.
absl::Status InSample(std::string_view name, const absl::Status& status);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_EVALUATION_READ_SAMPLES_H_
