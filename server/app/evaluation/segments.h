#ifndef RANKBOUND_SERVER_APP_EVALUATION_SEGMENTS_H_
#define RANKBOUND_SERVER_APP_EVALUATION_SEGMENTS_H_

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "rankbound/v1/evaluation.pb.h"
#include "server/app/common/limits.h"
#include "server/app/evaluation/figure_message.h"
#include "server/app/evaluation/scored_rows.h"

namespace rankbound::server {

// Measures a figure on the rows of one segment, and writes the answer to the question about it.
// FAILED_PRECONDITION leaves the segment without figures.
using SegmentAssessor =
    absl::FunctionRef<absl::Status(const ScoredRows&, const Question&, v1::Segment&)>;

// Asks `question` of every segment that has both classes, with its delta shared among them so that
// the answers hold at once. The segments come in order of name. `assess` is called from several
// threads. The rows must have been accepted by Scorers.
absl::StatusOr<google::protobuf::RepeatedPtrField<v1::Segment>> AssessSegments(
    const ScoredRows& rows, const Question& question, SegmentAssessor assess, const Limits& limits,
    Work& work);

absl::Status CheckHasSegments(bool every_segment, const ScoredRows& rows);

// Answers the question about a segment's figure.
absl::Status AssessInto(const Figure& figure, const Question& question, v1::Segment& segment);
// The same for an AUC, which also has a field of its own and a Gini.
absl::Status AssessAucInto(const Figure& auc, const Question& question, v1::Segment& segment,
                           std::optional<Gate> gini_gate = std::nullopt);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_EVALUATION_SEGMENTS_H_
