#ifndef RANKBOUND_SERVER_APP_EVALUATION_PLOTTED_CURVES_H_
#define RANKBOUND_SERVER_APP_EVALUATION_PLOTTED_CURVES_H_

#include "absl/status/statusor.h"
#include "core/figure/question.h"
#include "core/figure/scorer.h"
#include "rankbound/v1/evaluation.pb.h"

namespace rankbound::server {

// A point of the sample's curve, with its threshold on the caller's scale.
v1::RocPoint RuleOf(const RocPoint& point, bool lower_is_positive);

// The curve and its band, thinned for plotting.
absl::StatusOr<v1::RocCurve> PlottedCurve(Scorer& scorer, const SharedDelta& delta,
                                          bool lower_is_positive);

// A plotted ROC curve and its band in other coordinates.
v1::PrecisionRecallCurve PrecisionRecallOf(const v1::RocCurve& curve, double prevalence);

void ClearBand(v1::RocCurve& curve);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_EVALUATION_PLOTTED_CURVES_H_
