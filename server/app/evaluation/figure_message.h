#ifndef RANKBOUND_SERVER_APP_EVALUATION_FIGURE_MESSAGE_H_
#define RANKBOUND_SERVER_APP_EVALUATION_FIGURE_MESSAGE_H_

#include "absl/status/statusor.h"
#include "core/figure/question.h"
#include "rankbound/v1/evaluation.pb.h"

namespace rankbound::server {

// The answer to the question, as its message.
absl::StatusOr<v1::Figure> Assess(const Figure& figure, const Question& question);

// The verdict on all rows, with those on their segments. A segment that fails is a fail, and with
// `every_segment` each must pass.
v1::Verdict WithSegments(v1::Verdict verdict,
                         const google::protobuf::RepeatedPtrField<v1::Segment>& segments,
                         bool every_segment);

// Fail, then inconclusive, then pass, then none.
v1::Verdict WorseOf(v1::Verdict a, v1::Verdict b);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_EVALUATION_FIGURE_MESSAGE_H_
