#ifndef RANKBOUND_SERVER_APP_EVALUATION_TWO_SAMPLES_H_
#define RANKBOUND_SERVER_APP_EVALUATION_TWO_SAMPLES_H_

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "rankbound/v1/evaluation.pb.h"
#include "server/app/common/limits.h"
#include "server/app/evaluation/asked_figures.h"
#include "server/app/evaluation/figure_message.h"
#include "server/app/evaluation/read_samples.h"

namespace rankbound::server {

struct SampleComparison {
  v1::Figure difference;
  // For the approximate test. They are Welch's, unless some subjects are in both samples.
  double degrees_of_freedom = 0;
};

// Answers `question` about the first sample's figure less the second's. Adds each sample as a
// scorer, and the segments, to the response; and the remarks on both samples to those of the first.
absl::StatusOr<SampleComparison> CompareSamples(std::array<NamedSample, 2>& samples,
                                                const AskedFigure& compared,
                                                const Question& question, bool wants_curves,
                                                const Limits& limits, Work& work,
                                                v1::CompareResponse& response);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_EVALUATION_TWO_SAMPLES_H_
