#ifndef RANKBOUND_SERVER_APP_EVALUATION_SEGMENTS_H_
#define RANKBOUND_SERVER_APP_EVALUATION_SEGMENTS_H_

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "core/base/work.h"
#include "rankbound/v1/evaluation.pb.h"
#include "server/app/common/limits.h"
#include "server/app/evaluation/scored_rows.h"

namespace rankbound::server {

// Fills in the figures of one segment, given its rows and the number of segments that share delta.
using SegmentFiller = absl::FunctionRef<absl::Status(const ScoredRows&, int, v1::Segment&)>;

// Adds each segment's name and class counts, in order of name, and calls `fill`, from several
// threads, on those that have both classes. The rows must have been accepted by ScorerEstimate.
absl::Status AddSegments(const ScoredRows& rows, const Limits& limits, SegmentFiller fill,
                         Work& work, google::protobuf::RepeatedPtrField<v1::Segment>& segments);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_EVALUATION_SEGMENTS_H_
